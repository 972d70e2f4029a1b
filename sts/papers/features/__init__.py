"""The feature families. Each module is one family, named as its file, and holds `family`."""
