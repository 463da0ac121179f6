"""The default reader of outcomes: whether a sentence reports one, and which way it goes."""
