"""Learners as scikit-learn estimators, and their fitted state as plain arrays."""
