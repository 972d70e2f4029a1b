"""A lexical knowledge base of Portuguese."""
