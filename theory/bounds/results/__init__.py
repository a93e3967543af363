"""The results as users meet them: found by id, with their own values and names."""
