"""The stages of `lkb build`: one vocabulary, votes, confidence, and the file."""
