"""The fractional chromatic number χ of any dependency graph, exactly and with a certificate."""
