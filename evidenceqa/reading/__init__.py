"""What a record says, whatever the question."""
