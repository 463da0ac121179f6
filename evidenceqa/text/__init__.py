"""Sentences and numbers, as spans of an abstract."""
