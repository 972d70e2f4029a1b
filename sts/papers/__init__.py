"""The feature-based systems of three papers, trainable on any labelled pairs."""
