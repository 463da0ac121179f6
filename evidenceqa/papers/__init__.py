"""The two published methods, each with its training and its tables."""
