"""What features need besides the network: spaCy's model, word vectors and word clusters."""
