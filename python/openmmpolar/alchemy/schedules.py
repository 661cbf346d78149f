"""The states that a leg passes through, from the coupled ligand to the decoupled one."""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

from .coupling import ELECTROSTATICS, RESTRAINTS, STERICS

#: The soft core opens the cavity between 0.7 and 0.5, where most of the error arises. Below that, the energy goes with
#: lambda^5.
_STERICS = (0.9, 0.82, 0.76, 0.72, 0.68, 0.65, 0.625, 0.6, 0.575, 0.55, 0.52, 0.48, 0.42, 0.3, 0.0)
#: A harmonic restraint narrows the motion by the root of its strength, so its steps are nearly geometric.
RESTRAINT_LAMBDAS = (0.0, 0.01, 0.03, 0.1, 0.25, 0.5, 1.0)
_STEPS_IF_NEUTRAL, _STEPS_PER_CHARGE = 6, 12
_DECIMALS, _MAX_STATES = 6, 500


class State(NamedTuple):
    """The values of the three Context parameters."""

    electrostatics: float
    sterics: float
    restraints: float = 0.0

    @property
    def name(self) -> str:
        """The name of the window's directory."""
        return "e{:g}-s{:g}-r{:g}".format(*self)

    def parameters(self, has_restraints: bool) -> dict[str, float]:
        """The values under the names of their Context parameters."""
        return dict(zip(PARAMETERS[: 3 if has_restraints else 2], self, strict=False))


PARAMETERS = (ELECTROSTATICS, STERICS, RESTRAINTS)
COUPLED, DECOUPLED = State(1.0, 1.0), State(0.0, 0.0)


def decoupling(lambdas: Iterable[Any] | None, charge: float) -> list[State]:
    """The user's pairs of lambda_electrostatics and lambda_sterics, checked and in order, or else the default ones."""
    if lambdas is None:
        steps = max(_STEPS_IF_NEUTRAL, _STEPS_PER_CHARGE * abs(round(charge)))
        lambdas = [*((n / steps, 1.0) for n in range(steps + 1)), *((0.0, value) for value in _STERICS)]
    try:
        pairs = [(first, second) for first, second in itertools.islice(lambdas, _MAX_STATES + 1)]
    except (TypeError, ValueError):
        raise ValueError(
            "lambdas must be pairs of lambda_electrostatics and lambda_sterics, such as (0.5, 1)."
        ) from None
    states = sorted({State(_read(first, "lambdas"), _read(second, "lambdas")) for first, second in pairs}, reverse=True)
    for state in states:
        if state.electrostatics > 0 and state.sterics < 1:
            raise ValueError(
                f"lambdas has {state[:2]}, where charges could collapse onto a soft core. Take "
                "lambda_electrostatics to 0 before lowering lambda_sterics."
            )
    if not {COUPLED, State(0.0, 1.0), DECOUPLED} <= set(states) or len(pairs) > _MAX_STATES:
        raise ValueError(f"lambdas must hold (1, 1), (0, 1) and (0, 0), and at most {_MAX_STATES} pairs.")
    return states


def with_restraints(states: list[State], lambdas: Iterable[Any] | None) -> list[State]:
    """The restraints are turned on first, and stay on."""
    given = list(itertools.islice(RESTRAINT_LAMBDAS if lambdas is None else lambdas, _MAX_STATES + 1))
    values = sorted({_read(value, "restraintLambdas") for value in given})
    if not {0.0, 1.0} <= set(values) or len(given) > _MAX_STATES:
        raise ValueError(f"restraintLambdas must hold 0 and 1, and at most {_MAX_STATES} values.")
    return [*(State(1.0, 1.0, value) for value in values[:-1]), *(State(*state[:2], 1.0) for state in states)]


def in_gas(states: list[State], annihilate: bool) -> list[State]:
    """Alone, a ligand feels lambda_sterics only if that acts within it."""
    return states if annihilate else [state for state in states if state.sterics == 1]


def _read(value: Any, name: str) -> float:
    if not 0 <= (number := round(float(value), _DECIMALS)) <= 1:
        raise ValueError(f"{name} has the value {value}. Give numbers from 0 to 1.")
    return number + 0.0
