"""Words in a sentence: the sense that they have there, and what can replace them."""
