"""A word's meanings, and the hierarchy over them."""
