"""Solo and mute: which maps go on from L4 to the code and the read-out."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import BeforeValidator, StringConstraints

from salgui.maps import Key, Maps

AXES = ("channel", "scale", "orientation")


def _listed(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value


Groups = Annotated[
    tuple[Annotated[str, StringConstraints(pattern=f"^({'|'.join(AXES)}):.+$")], ...],
    BeforeValidator(_listed),
]
"""Names such as ``channel:intensity``, ``scale:2`` and ``orientation:45°``."""


def groups_of(key: Key) -> list[str]:
    """The groups that a map belongs to."""
    return [f"{axis}:{getattr(key, axis)}" for axis in AXES if getattr(key, axis)]


def is_heard(key: Key, mute: Groups, solo: Groups) -> bool:
    """Not muted and, on each axis that has solos, one of them."""
    own = {_plain(group) for group in groups_of(key)}
    if own & set(map(_plain, mute)):
        return False
    soloed = set(map(_plain, solo))
    return _axes(soloed) == _axes(soloed & own)


def heard(maps: Maps, mute: Groups, solo: Groups) -> Maps:
    if not mute and not solo:
        return maps
    return replace(maps, planes={key: maps[key] for key in maps if is_heard(key, mute, solo)})


def _plain(group: str) -> str:
    # A degree sign is hard to type in a terminal.
    return group.casefold().removesuffix("°")


def _axes(groups: set[str]) -> set[str]:
    return {group.partition(":")[0] for group in groups}
