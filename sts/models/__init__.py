"""The scorers: their base class, saving and loading, and each system."""
