"""Fine-tuned transformers and their ensembles. These need the `train` extra."""
