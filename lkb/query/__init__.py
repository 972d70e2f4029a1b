"""Answering queries. `knowledge_base` is the facade over the other modules."""
