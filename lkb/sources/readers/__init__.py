"""One module for each format. Its `read(files, collector)` is named by data/sources.toml."""
