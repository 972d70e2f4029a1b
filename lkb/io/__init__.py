"""Safe writes, encodings and users' tables."""
