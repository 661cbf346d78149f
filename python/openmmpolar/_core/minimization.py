"""Lets OpenMM's minimizer back off from trial structures at which the plugin's forces have no value."""

import functools
from typing import Any

import openmm
from openmm import unit

from .bindings import BufferedVdwForce, PolarizableMultipoleForce, ScopeHandle

#: In kJ/mol. Far above any clash, and below a rejection even when a CustomCVForce scales that.
_LARGEST_ENERGY = 1e-5 * ScopeHandle.RejectedEnergy


class MinimizationScope:
    """A `with` block in which an impossible structure gives RejectedEnergy on this thread, instead of an exception.

    LocalEnergyMinimizer.minimize() opens one by itself. Use it around a minimizer of your own.
    """

    RejectedEnergy: float = ScopeHandle.RejectedEnergy
    """The energy of an impossible structure, in kJ/mol."""

    def __init__(self) -> None:
        self._handles: list[ScopeHandle] = []

    def __enter__(self) -> "MinimizationScope":
        self._handles.append(ScopeHandle())
        return self

    def __exit__(self, *exception: object) -> None:
        self._handles.pop()

    @staticmethod
    def isActive() -> bool:
        """Tell whether this thread is inside a scope."""
        return ScopeHandle.isActive()


def install() -> None:
    """Hook into LocalEnergyMinimizer.minimize(), which Simulation.minimizeEnergy() calls."""
    original = openmm.LocalEnergyMinimizer.minimize

    @functools.wraps(original)
    def minimize(context: openmm.Context, *args: Any, **kwargs: Any) -> None:
        if not isinstance(context, openmm.Context) or not any(
            map(_holds_plugin_force, context.getSystem().getForces())
        ):
            original(context, *args, **kwargs)
            return
        groups = context.getIntegrator().getIntegrationForceGroups()
        with MinimizationScope():
            original(context, *args, **kwargs)
            energy = context.getState(energy=True, groups=groups).getPotentialEnergy()
        # An iteration limit may stop it at forces too large for dynamics, from which it can still go on. Only a
        # structure that has no energy at all raises its error here.
        if not abs(energy.value_in_unit(unit.kilojoule_per_mole)) < _LARGEST_ENERGY:
            context.getState(energy=True, forces=True, groups=groups)

    openmm.LocalEnergyMinimizer.minimize = staticmethod(minimize)


def _holds_plugin_force(force: openmm.Force) -> bool:
    if isinstance(force, openmm.CustomCVForce):
        return any(
            _holds_plugin_force(force.getCollectiveVariable(i)) for i in range(force.getNumCollectiveVariables())
        )
    if isinstance(force, openmm.ATMForce):
        return any(_holds_plugin_force(force.getForce(i)) for i in range(force.getNumForces()))
    return PolarizableMultipoleForce.isinstance(force) or BufferedVdwForce.isinstance(force)
