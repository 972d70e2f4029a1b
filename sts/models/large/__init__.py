"""The `large` model: two pretrained transformers and `accurate`, under a head of our own."""
