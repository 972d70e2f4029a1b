"""The lexical sources: their catalogue, fetching their files, and a reader for each format."""
