"""Look-ups, walks and edits on one snapshot of the network."""
