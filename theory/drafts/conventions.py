"""All that a letter suggests, where the text does not say."""
