"""The notebooks' panels. They show a result and hand edits back, and decide nothing themselves."""
