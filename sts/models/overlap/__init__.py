"""Word overlap through the network: Jaccard+, Cosine+, relation counts and substitution."""
