"""The arguments of createSystem, which override the key."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

from openmm import app, unit

from ..._core import arguments

_METHODS = (app.NoCutoff, app.CutoffNonPeriodic, app.CutoffPeriodic, app.PME)
_CONSTRAINTS = (None, app.HBonds, app.AllBonds, app.HAngles)
_POLARIZATIONS = ("mutual", "direct", "extrapolated")
CAVITY_TERMS = ("openmm", "none")
#: The unit of each argument that is a positive number.
_UNITS = {
    **dict.fromkeys(("nonbondedCutoff", "vdwCutoff", "switchDistance"), "nm"),
    **{"ewaldErrorTolerance": "1", "aEwald": "1/nm", "mutualInducedTargetEpsilon": "debye", "hydrogenMass": "1"},
}
_FLAGS = ("rigidWater", "removeCMMotion", "flexibleConstraints", "useDispersionCorrection")


@dataclasses.dataclass(frozen=True)
class Options:
    """None stands for an argument that was not given. Numbers are in OpenMM's units."""

    nonbondedMethod: Any = None
    nonbondedCutoff: float | None = None
    vdwCutoff: float | None = None
    switchDistance: float | None = None
    useDispersionCorrection: bool | None = None
    ewaldErrorTolerance: float | None = None
    aEwald: float | None = None
    pmeGridDimensions: tuple[int, ...] | None = None
    polarization: str | None = None
    mutualInducedTargetEpsilon: float | None = None
    mutualInducedMaxIterations: int | None = None
    #: Here None is a value, so this has a list of one entry if it was given.
    constraints: list[Any] | None = None
    rigidWater: bool | None = None
    flexibleConstraints: bool | None = None
    hydrogenMass: float | None = None
    removeCMMotion: bool | None = None
    cavityTerm: str | None = None

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Options:
        """Checks the names and the values."""
        names = [field.name for field in dataclasses.fields(cls)]
        for name in given:
            if name not in names:
                raise TypeError(f"createSystem takes no argument {name!r}. It takes {', '.join(names)}.")
        values = {name: _convert(name, value) for name, value in given.items() if value is not None}
        if "constraints" in given:
            values["constraints"] = [_choose("constraints", given["constraints"], _CONSTRAINTS)]
        return cls(**values)

    def refuse(self, names: str, reason: str) -> None:
        """Raises if one of some arguments was given, though it would have no effect."""
        for name in names.split():
            if (value := getattr(self, name)) is not None and value is not False:
                raise ValueError(f"createSystem: {name} would have no effect, because {reason}. Leave it out.")


def _choose(name: str, value: Any, choices: tuple[Any, ...]) -> Any:
    if not any(value is choice or (isinstance(value, str) and value == choice) for choice in choices):
        raise ValueError(f"createSystem: {name} is {value!r}. Use one of {', '.join(map(str, choices))}.")
    return value


def _convert(name: str, value: Any) -> Any:
    if name in _UNITS:
        if name == "hydrogenMass" and unit.is_quantity(value):
            value = value.value_in_unit(unit.dalton)
        if not 0 < (number := arguments.to_float(value, name, _UNITS[name])) < math.inf:
            raise ValueError(f"createSystem: {name} is {value}. Give a positive, finite number.")
        return number
    if name in _FLAGS:
        return arguments.to_bool(value, name, "1")
    if name == "mutualInducedMaxIterations":
        return arguments.to_int(value, name, "1")
    if name == "pmeGridDimensions":
        if len(sizes := tuple(arguments.to_int(size, name, "1") for size in value)) != 3:
            raise ValueError(f"createSystem: pmeGridDimensions is {value}. Give three sizes.")
        return sizes
    if name in ("polarization", "cavityTerm"):
        return _choose(name, str(value).lower(), _POLARIZATIONS if name == "polarization" else CAVITY_TERMS)
    return _choose(name, value, _METHODS) if name == "nonbondedMethod" else value
