"""An answer on a page, in a terminal and in a file."""
