"""Finding the closest texts to a query, and the duplicates in a collection."""
