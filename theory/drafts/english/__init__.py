"""All the English that the checker reads, as tables of phrases."""
