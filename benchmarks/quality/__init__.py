"""The scripts behind the quality figures, and our development sets."""
