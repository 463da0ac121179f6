"""How long work says where it has got to."""

from collections.abc import Callable

# Called with the stage's name, how much of it is done, and its total. It may raise, to cancel the work.
Progress = Callable[[str, int, int], object]
