"""The results of Usunier, Amini and Gallinari (2005): each statement, then its derivation."""
