"""How an answer looks: as HTML, as text, and in pictures."""
