"""The options that decide how a window is sampled, checked and in OpenMM's units."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

from openmm import unit

from .._core import arguments
from .._util.units import GAS_CONSTANT
from ..modeling.hydrogens import HEAVY_HYDROGEN, MAX_ORDINARY_TIMESTEP

_STRETCH = 10.0  # ps
_MAX_SAMPLES = 10**7


def to_positive(value: Any, name: str, of_unit: unit.Unit, may_be_zero: bool = False) -> float:
    """A quantity, or a number in that unit."""
    if unit.is_quantity(value) and not value.unit.is_compatible(of_unit):
        raise TypeError(f"{name} must have a unit that converts to {of_unit}, not {value.unit}.")
    number = arguments.to_float(value.value_in_unit(of_unit) if unit.is_quantity(value) else value, name, "1")
    if not (0 < number < math.inf or (may_be_zero and number == 0)):
        raise ValueError(f"{name} is {value}. Give a positive, finite value.")
    return number


@dataclasses.dataclass(frozen=True)
class Protocol:
    """How each window is sampled."""

    temperature: float  # K
    #: In bar, or None for a constant volume.
    pressure: float | None
    step: float  # ps
    steps_per_sample: int
    #: A leg's first equilibration has so many samples, and each window discards as many.
    discarded: int
    #: The samples that count in each window, by leg.
    samples: dict[str, int]
    exchanges: bool

    @classmethod
    def read(
        cls,
        legs: tuple[str, ...],
        *,
        time: Any = 1000.0,
        equilibration: Any = 50.0,
        interval: Any = 1.0,
        timestep: Any = 0.008,
        temperature: Any = 298.15,
        pressure: Any = 1.0,
        replicaExchange: bool = False,
    ) -> Protocol:
        """Lengths are rounded to whole steps and whole samples."""
        if (step := to_positive(timestep, "timestep", unit.picosecond)) > 0.1:
            raise ValueError(f"timestep is {step:g} ps. Give it with a unit, such as 8*femtoseconds.")
        steps = max(1, round(to_positive(interval, "interval", unit.picosecond) / step))
        times = time if isinstance(time, Mapping) else dict.fromkeys(legs, time)
        if set(times) != set(legs):
            raise ValueError(f"time has the keys {list(times)}. Give one time, or one for each of {list(legs)}.")

        def count(length: Any, name: str, least: int) -> int:
            samples = round(to_positive(length, name, unit.picosecond) / (steps * step))
            if not least <= samples <= _MAX_SAMPLES:
                raise ValueError(
                    f"{name} is {length}, which makes {samples} samples of {steps * step:g} ps. A number without a "
                    f"unit is in ps. Give {least} to {_MAX_SAMPLES:,} times the interval."
                )
            return samples

        return cls(
            to_positive(temperature, "temperature", unit.kelvin),
            None if pressure is None else to_positive(pressure, "pressure", unit.bar),
            step,
            steps,
            count(equilibration, "equilibration", 1),
            {leg: count(times[leg], "time", 4) for leg in legs},
            arguments.to_bool(replicaExchange, "replicaExchange", "1"),
        )

    @property
    def interval(self) -> float:
        """The time between samples, in ps."""
        return self.step * self.steps_per_sample

    @property
    def stretch(self) -> int:
        """The samples that are stored together. Replicas are exchanged between stretches, so those are shorter."""
        return max(1, min(round(_STRETCH / self.interval), 100) // (5 if self.exchanges else 1))

    @property
    def thermal_energy(self) -> float:
        """kT, in kJ/mol."""
        return GAS_CONSTANT * self.temperature

    @property
    def masses(self) -> dict[str, float]:
        """The arguments of createSystem that the step needs."""
        return {"hydrogenMass": HEAVY_HYDROGEN} if self.step > MAX_ORDINARY_TIMESTEP / 1000 * 1.001 else {}

    def fixed_settings(self) -> dict[str, Any]:
        """The settings that may not change during a calculation."""
        lengths = {"timestep": self.step, "interval": self.interval, "equilibration": self.discarded * self.interval}
        rounded = {name: round(value, 9) for name, value in lengths.items()}
        return {"temperature": self.temperature, "pressure": self.pressure, **rounded}
