"""The errors that users see."""

from collections.abc import Iterable


class SalguiError(Exception):
    """Bad input. The message is one line that names the cause, shown without a traceback."""


class Cancelled(Exception):
    """Raised inside a job whose result is no longer wanted."""


def unknown(what: str, name: object, choices: Iterable[object]) -> SalguiError:
    """The error for a name that is not among the valid ones."""
    listed = ", ".join(map(str, choices)) or "none"
    return SalguiError(f"unknown {what} {str(name)[:80]!r}; the choices are: {listed}")


def one_line(error: BaseException) -> str:
    """Any exception as a line for the status bar or the terminal."""
    text = " ".join(str(error).split())
    if isinstance(error, SalguiError):
        return text
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"{type(error).__name__}: {text}"


def printable(text: str) -> str:
    """Text that can neither break a line nor steer a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
