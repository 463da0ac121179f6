"""The public data behind training and evaluation."""
