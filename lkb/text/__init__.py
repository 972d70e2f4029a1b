"""Running text: the one tokeniser and normaliser, and what is built on it."""
