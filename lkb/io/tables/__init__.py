"""Users' tables. `read` is the one reader, `write` writes streams and `save` writes files."""
