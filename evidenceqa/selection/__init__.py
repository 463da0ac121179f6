"""Choosing sentences: MMR and the rankers."""
