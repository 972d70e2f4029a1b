"""Training of the shipped models: `python -m sts.recipe`. Needs the `train` extra."""
