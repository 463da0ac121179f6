"""What bears on the question, and why not."""
