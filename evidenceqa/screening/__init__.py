"""Deciding how each study bears on a question, and which records are left out."""
