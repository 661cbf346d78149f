"""Gives the plugin's forces their Python classes, and keeps their wrappers from reaching a deleted C++ object."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import openmm

from . import _openmmpolar

#: The class of each row of the table of forces.
CLASSES: list[Any] = []
_retired_for_good: list[object] = []


@dataclass(slots=True)
class _Reference:
    """A wrapper's link to its C++ force."""

    handle: object
    #: This tells whether the force exists. It also keeps a force that has been removed from its System.
    record: object
    owner: object = None


def _checked(method: Callable[..., Any]) -> Callable[..., Any]:
    """Makes one of Force's methods report a deleted force. SWIG would replace that error with one about types."""

    @functools.wraps(method)
    def checked(self: "PluginForce", *args: Any, **keywords: Any) -> Any:
        return method(_require_existing(self), *args, **keywords)

    return checked


def _require_existing(force: "PluginForce") -> "PluginForce":
    reference = vars(force).get("this")
    if reference is None:
        raise AttributeError("this")
    if not _openmmpolar._forceExists(reference.record):
        raise openmm.OpenMMException(
            f"This {type(force).__name__} was deleted with the System, Context or force that owned it. Keep a "
            "reference to that owner, or take a copy.copy() of the force while it exists."
        )
    return force


class PluginForce(openmm.Force):
    """The first base of each of the plugin's forces."""

    # Every SWIG module reaches the C++ object through this attribute. The _Reference is stored under the same name,
    # which is the only one that Force.__copy__ leaves out.
    @property
    def this(self) -> object:
        return vars(_require_existing(self))["this"].handle

    @this.setter
    def this(self, handle: object) -> None:
        record = _openmmpolar._shareRecord(handle)
        if record is None:
            raise TypeError(f"A {type(self).__name__} cannot stand for one of OpenMM's own forces.")
        self.__dict__["this"] = _Reference(handle, record)

    getName = _checked(openmm.Force.getName)
    setName = _checked(openmm.Force.setName)
    getForceGroup = _checked(openmm.Force.getForceGroup)
    setForceGroup = _checked(openmm.Force.setForceGroup)
    __copy__ = _checked(openmm.Force.__copy__)
    __getstate__ = _checked(openmm.Force.__getstate__)


def register(force_class: Any) -> None:
    """Makes a class that SWIG has generated a PluginForce, and a subclass of the one that it replaces.

    Only Python learns of the second base. SWIG goes by the type of the handle, so OpenMM's C++ refuses the object
    wherever it expects that class.
    """
    replaced = getattr(force_class, "_replaces", None)
    base = force_class.__base__ if force_class.__base__ in CLASSES else PluginForce
    force_class.__bases__ = (base,) if replaced is None else (base, replaced)
    CLASSES.append(force_class)


def keep_alive(force: PluginForce, owner: object) -> None:
    """Makes the owner live at least as long as this wrapper."""
    vars(force)["this"].owner = owner


def with_true_class(force: openmm.Force, owner: object = None) -> openmm.Force:
    """Turns a plain Force that is one of the plugin's into its class. Any other force is returned as it is."""
    true_class = _find_class(force) if type(force) is openmm.Force else None
    return force if true_class is None else _wrap(force, true_class, owner)


def owned_by(force: PluginForce, owner: object) -> Any:
    """Gives a force that C++ has returned as its base class the true one."""
    return _wrap(force, _find_class(force), owner)


def _find_class(force: openmm.Force) -> Any:
    """A class follows its base in the table, so the last that fits is the true one."""
    return next((force_class for force_class in reversed(CLASSES) if force_class.isinstance(force)), None)


def cast(force: openmm.Force, force_class: Any) -> Any:
    """Wraps a force in its true class. Both wrappers share one handle, so either can be given to a System."""
    if isinstance(force, force_class):
        return force
    if not isinstance(force, openmm.Force):
        raise TypeError(f"force must be a Force, not {type(force).__name__}.")
    if not force_class.isinstance(force):
        name = force_class.__name__
        raise openmm.OpenMMException(
            f"The force '{force.getName()}' is not a {name}. Test it with {name}.isinstance() first."
        )
    return _wrap(force, _find_class(force), force)


def _wrap(force: openmm.Force, force_class: Any, owner: object) -> Any:
    typed = force_class.__new__(force_class)
    typed.this = force.this
    keep_alive(typed, owner)
    return typed


def unwrap(force: openmm.Force) -> Iterator[openmm.Force]:
    """Yields the forces inside a CustomCVForce or an ATMForce, at any depth. Any other force yields itself."""
    if isinstance(force, openmm.CustomCVForce):
        for index in range(force.getNumCollectiveVariables()):
            yield from unwrap(force.getCollectiveVariable(index))
    elif isinstance(force, openmm.ATMForce):
        for index in range(force.getNumForces()):
            yield from unwrap(force.getForce(index))
    else:
        yield force


def holds_plugin_force(force: openmm.Force) -> bool:
    """Tells whether a force is one of the plugin's, or has one inside."""
    return any(isinstance(inner, PluginForce) for inner in unwrap(force))


def remove(system: openmm.System, force: openmm.Force) -> None:
    """Removes a force from its System, but leaves the plugin's forces to the wrappers and Contexts that use them."""
    retired = _openmmpolar._removeForce(system, force)
    if retired is not None:
        # Scripts and older Contexts may refer to the forces that accelerate() replaced for as long as the System
        # lives. A wrapper that does not own the System, as from Context.getSystem(), cannot tell how long that is.
        keeper = vars(system).setdefault("_retiredForces", []) if system.thisown else _retired_for_good
        keeper.append(retired)
