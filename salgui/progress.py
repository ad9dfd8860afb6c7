"""How a long job tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the number of steps done and their total, which is 0 while it is unknown."""


def unreported(done: int, total: int) -> None:
    """The `Progress` of a caller that does not ask."""
