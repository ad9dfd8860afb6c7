"""Bounded, described settings. Sliders, tooltips, ``--set`` and files all derive from them."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self, cast, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from salgui.errors import SalguiError, unknown


def parameter(
    default: Any,
    low: float | None = None,
    high: float | None = None,
    *,
    help: str,
    label: str | None = None,
    unit: str = "",
    log: bool = False,
) -> Any:
    """Declare a field of a stage or of other settings.

    A number with bounds becomes a slider (logarithmic if ``log``), a ``bool`` a check box and
    a ``Literal`` a dropdown. A field of any other type is stored but gets no control.
    """
    extra: dict[str, Any] = {"low": low, "high": high, "unit": unit, "log": log}
    return Field(default, ge=low, le=high, title=label, description=help, json_schema_extra=extra)


@dataclass(frozen=True)
class Parameter:
    """What a control or a manual needs to know about one field."""

    name: str
    label: str
    help: str
    type: Any
    default: Any
    low: float | None = None
    high: float | None = None
    unit: str = ""
    log: bool = False

    @property
    def choices(self) -> tuple[Any, ...]:
        return get_args(self.type) if get_origin(self.type) is Literal else ()

    @property
    def is_slider(self) -> bool:
        return self.type in (int, float) and self.low is not None and self.high is not None

    @property
    def allowed(self) -> str:
        """The valid values in words; empty if they have no short description."""
        if self.is_slider:
            number = "a whole number" if self.type is int else "a number"
            return f"{number} from {self.low:g} to {self.high:g}"
        if self.choices:
            return "one of " + ", ".join(map(str, self.choices))
        return "true or false" if self.type is bool else ""


class Settings(BaseModel):
    """A frozen set of validated parameters."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def parameters(cls) -> Mapping[str, Parameter]:
        return _parameters_of(cls)

    @classmethod
    def parse(cls, values: Mapping[str, Any], prefix: str = "") -> Self:
        """Build from stored or typed values; a bad one raises a one-line `SalguiError`."""
        known = cls.parameters()
        for name in values:
            if name not in known:
                raise unknown("parameter", f"{prefix}{name}", (prefix + other for other in known))
        try:
            return cls.model_validate({n: _as_typed(known[n], v) for n, v in values.items()})
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0]) if first["loc"] else ""
            if name in known and known[name].allowed:
                problem = f" must be {known[name].allowed}, not {str(first['input'])[:40]!r}"
            else:
                problem = ": " + first["msg"].removeprefix("Value error, ")
            raise SalguiError(f"{prefix}{name}".rstrip(".") + problem) from None

    def changed(self, **values: Any) -> Self:
        """A validated copy with some values replaced."""
        return self.parse({**dict(self), **values})


def plain_name(typed: str) -> str:
    """A parameter's own name, from one in any letter case and with hyphens."""
    return typed.strip().casefold().replace("-", "_")


def named_values(settings: Mapping[str, Any] | Iterable[str]) -> list[tuple[str, Any]]:
    """The names and values of a mapping, or of one or several texts such as ``alpha=0.5``."""
    if isinstance(settings, Mapping):
        return list(settings.items())
    pairs = []
    for setting in [settings] if isinstance(settings, str) else settings:
        name, equals, value = setting.partition("=")
        if not equals:
            raise SalguiError(f"the setting {setting!r} must be NAME=VALUE, such as l3.alpha=0.5")
        pairs.append((name, value.strip()))
    return pairs


def expanded_path(typed: str | Path) -> Path:
    """A path with its ``~`` expanded. Unlike `Path.expanduser`, an unknown home is no error."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def check_seed(seed: int) -> None:
    if seed < 0:
        raise SalguiError(f"the seed must be 0 or more, not {seed}")


def comma_separated(value: Any) -> Any:
    """A validator that lets a list be typed as one text."""
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value


@cache
def _parameters_of(settings: type[Settings]) -> dict[str, Parameter]:
    return {
        name: Parameter(
            name=name,
            label=field.title or name.replace("_", " "),
            help=field.description or "",
            type=field.annotation,
            default=field.default,
            **cast("dict[str, Any]", field.json_schema_extra or {}),
        )
        for name, field in settings.model_fields.items()
    }


def _as_typed(declared: Parameter, value: Any) -> Any:
    """Accept a value as people type it: a decimal comma, a choice in any letter case."""
    if not isinstance(value, str):
        return value
    if declared.type is float:
        return value.replace(",", ".")
    spelled = {str(choice).casefold(): choice for choice in declared.choices}
    return spelled.get(value.strip().casefold(), value)
