"""The `fast` model: a small neural network over aligned words."""
