"""The results of Usunier, Amini and Gallinari (2005): each module gives a statement, then its derivation."""
