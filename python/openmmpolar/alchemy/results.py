"""What a calculation gives."""

from __future__ import annotations

import dataclasses
import math

from openmm import unit


class FreeEnergyWarning(UserWarning):
    """A free energy may be further off than its error says."""


@dataclasses.dataclass(frozen=True)
class Estimate:
    """A value and its standard error, in kJ/mol. Sums take the errors to be independent."""

    value: float
    error: float

    def __add__(self, other: Estimate) -> Estimate:
        return Estimate(self.value + other.value, math.hypot(self.error, other.error))

    def __mul__(self, factor: float) -> Estimate:
        return Estimate(factor * self.value, abs(factor) * self.error)

    def __str__(self) -> str:
        return f"{self.value:9.2f} +- {self.error:5.2f}"

    def differs_from(self, other: Estimate) -> bool:
        """Whether the two are over three combined standard errors apart, and by more than 0.1 kJ/mol."""
        return abs(self.value - other.value) > max(3 * math.hypot(self.error, other.error), 0.1)


@dataclasses.dataclass(frozen=True)
class Leg:
    """The free energy of going from a leg's first state, the coupled one, to its last."""

    mbar: Estimate
    integration: Estimate
    #: MBAR from the first half of each window's samples, and from the second.
    halves: tuple[Estimate, Estimate]
    #: The lambdas of electrostatics, sterics and restraints, for each window.
    states: list[tuple[float, float, float]]
    independentSamples: list[int]
    #: MBAR's overlap matrix.
    overlap: list[list[float]]
    #: MBAR from the first fifth, two fifths, and so on, and from as much of the end.
    forward: list[Estimate]
    backward: list[Estimate]

    @property
    def leastOverlap(self) -> float:
        """The least overlap of two neighboring windows."""
        return min(min(self.overlap[n][n + 1], self.overlap[n + 1][n]) for n in range(len(self.states) - 1))


@dataclasses.dataclass(frozen=True)
class FreeEnergy:
    """A free energy of hydration or binding."""

    kind: str
    mbar: Estimate
    integration: Estimate
    legs: dict[str, Leg]
    #: The free energy of restraining the free ligand, from 1 mol/l, in kJ/mol. It is 0 for hydration.
    confinement: float
    #: What was issued as a FreeEnergyWarning.
    warnings: list[str]

    @property
    def deltaG(self) -> unit.Quantity:
        """MBAR's estimate."""
        return self.mbar.value * unit.kilojoule_per_mole

    @property
    def error(self) -> unit.Quantity:
        """The standard error of deltaG."""
        return self.mbar.error * unit.kilojoule_per_mole

    def __str__(self) -> str:
        lines = [f"{'kJ/mol':24}{'MBAR':>18}{'Integration':>18}  Least overlap  Fewest independent samples"]
        for name, leg in self.legs.items():
            figures = f"{leg.mbar}{leg.integration}{leg.leastOverlap:15.3f}{min(leg.independentSamples):28d}"
            lines.append(f"{f'Decoupling, {name}':24}{figures}")
        if self.kind == "binding":
            lines.append(f"{'Confinement':24}{self.confinement:9.2f}")
        lines.append(f"{self.kind.capitalize():24}{self.mbar}{self.integration}")
        lines.append(f"{'  in kcal/mol':24}{self.mbar * (1 / 4.184)}{self.integration * (1 / 4.184)}")
        return "\n".join(lines)
