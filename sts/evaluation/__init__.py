"""Comparing answers with gold scores and labels."""
