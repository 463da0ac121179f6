"""The answer that a clinician sees."""
