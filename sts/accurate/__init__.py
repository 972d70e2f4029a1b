"""The `accurate` model: a transformer reads each text, and its words are then aligned."""
