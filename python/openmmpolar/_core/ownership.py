"""Keeps the C++ object behind a force's wrapper alive."""

from typing import Any

import openmm


class _Owner:
    """A reference to a force's owner. Force.__copy__ copies all attributes, but a copy of a force owns itself."""

    def __init__(self, owner: object) -> None:
        self.owner = owner

    def __deepcopy__(self, memo: dict[int, object]) -> None:
        return None


def keep_alive(force: openmm.Force, owner: object) -> None:
    """Make the owner live at least as long as this wrapper."""
    force._owner = _Owner(owner)


def cast(force: openmm.Force, force_class: Any) -> Any:
    """Wrap a force in its true class. Both wrappers share one handle, so either can be given to a System."""
    if not isinstance(force, openmm.Force):
        raise TypeError(f"force must be a Force, not {type(force).__name__}.")
    if not force_class.isinstance(force):
        name = force_class.__name__
        raise openmm.OpenMMException(
            f"The force '{force.getName()}' is not a {name}. Test it with {name}.isinstance() first."
        )
    if isinstance(force, force_class):
        return force
    typed = force_class.__new__(force_class)
    typed.this = force.this
    keep_alive(typed, force)
    return typed
