"""The database file and the edits file: their formats, and reading and writing them."""
