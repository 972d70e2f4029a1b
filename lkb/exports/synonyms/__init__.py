"""Synonyms for search engines: the user's vocabulary, the rules, and each engine's format."""
