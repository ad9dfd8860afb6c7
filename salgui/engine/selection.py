"""Solo and mute: which maps go on from L4 to the code and the read-out."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from salgui.errors import SalguiError, unknown
from salgui.maps import Key, Maps, degrees
from salgui.parameters import comma_separated

AXES = ("channel", "scale", "orientation")


class UnknownGroup(SalguiError):
    """The arguments are the group and the message."""

    def __str__(self) -> str:
        return str(self.args[1])


def _group(text: str) -> str:
    """In the spelling of `groups_of`."""
    axis, _, name = (part.strip() for part in text.partition(":"))
    axis = axis.casefold()
    if axis not in AXES or not name or (axis == "scale" and not name.isdecimal()):
        raise ValueError("name groups such as channel:intensity, scale:2 or orientation:45")
    if axis == "scale":
        name = str(int(name))
    # A degree sign is hard to type in a terminal.
    elif axis == "orientation" and name.replace(".", "", 1).isdecimal():
        name = degrees(float(name))
    return f"{axis}:{name}"


_Group = Annotated[str, AfterValidator(_group)]
Groups = Annotated[tuple[_Group, ...], BeforeValidator(comma_separated)]
"""Names such as ``channel:intensity``, ``scale:2`` and ``orientation:45°``."""


def groups_of(key: Key) -> list[str]:
    """The groups that a map belongs to."""
    return [f"{axis}:{getattr(key, axis)}" for axis in AXES if getattr(key, axis)]


def is_heard(key: Key, mute: Groups, solo: Groups) -> bool:
    """Not muted and, on each axis that has solos, one of them."""
    own, soloed = _folded(groups_of(key)), _folded(solo)
    return not own & _folded(mute) and _axes(soloed) == _axes(soloed & own)


def heard(maps: Maps, mute: Groups, solo: Groups) -> Maps:
    if not mute and not solo:
        return maps
    return replace(maps, planes={key: maps[key] for key in maps if is_heard(key, mute, solo)})


def check_groups(maps: Maps, groups: Groups) -> None:
    """Refuse a name that matches nothing, which would silently mute nothing or everything.

    Scales are exempt: a small image has fewer, and a batch must get through it.
    """
    present = {group for key in maps for group in groups_of(key)} if groups else set()
    for group in groups:
        if present and not group.startswith("scale:") and group.casefold() not in _folded(present):
            raise UnknownGroup(group, str(unknown("group to solo or mute", group, sorted(present))))


def _folded(groups: Iterable[str]) -> set[str]:
    return {group.casefold() for group in groups}


def _axes(groups: set[str]) -> set[str]:
    return {group.partition(":")[0] for group in groups}
