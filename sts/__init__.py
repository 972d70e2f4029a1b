"""Sentence similarity and entailment for Portuguese."""
