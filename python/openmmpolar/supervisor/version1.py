"""Resumes from a checkpoint of format 1, which has no description of the Simulation that wrote it."""

from __future__ import annotations

import math

import openmm
from openmm import unit

from . import adjustments
from .snapshot import Snapshot

_NO_FIXED_STEP = (openmm.CompoundIntegrator, openmm.VariableLangevinIntegrator, openmm.VariableVerletIntegrator)


def restore(snapshot: Snapshot, context: openmm.Context, step: int) -> tuple[bool, str]:
    """Restores the state. Returns whether OpenMM's own checkpoint was used, and the changes that can be detected."""
    integrator = context.getIntegrator()
    before = _read_constants(context)
    is_exact = snapshot.restore(context, step)
    # OpenMM's checkpoint ends with a CustomIntegrator's variables as bare bytes, which suit only the same variables.
    has_variables = isinstance(integrator, openmm.CustomIntegrator | openmm.CompoundIntegrator)
    if is_exact and has_variables and len(context.createCheckpoint()) != len(snapshot.native):
        return is_exact, "the list of variables of the integrator is different"
    changes = [
        f"{name} was {value:.12g} and is {before[name]:.12g}"
        for name, value in _read_constants(context).items()
        # A GPU keeps the variables in its own precision.
        if not math.isclose(value, before[name], rel_tol=1e-6)
    ]
    if step > 0 and not isinstance(integrator, _NO_FIXED_STEP) and "dt" not in _computed_names(integrator):
        old, new = snapshot.time / step, integrator.getStepSize().value_in_unit(unit.picosecond)
        if not math.isclose(old, new, rel_tol=1e-5):
            changes.append(f"stepSize of the integrator was {old:.6g} and is {new:.6g}")
    return is_exact, "; ".join(changes)


def _read_constants(context: openmm.Context) -> dict[str, float]:
    """Returns the settings that a checkpoint overwrites, and that the integrator does not change by itself."""
    integrator = context.getIntegrator()
    computed = _computed_names(integrator)
    constants = {
        f"the parameter {name}": value
        for name, value in dict(context.getParameters()).items()
        if adjustments.is_ensemble_parameter(name) and name not in computed
    }
    if isinstance(integrator, openmm.CustomIntegrator):
        for index in range(integrator.getNumGlobalVariables()):
            if (name := integrator.getGlobalVariableName(index)) not in computed:
                constants[f"the variable {name} of the integrator"] = integrator.getGlobalVariable(index)
    return constants


def _computed_names(integrator: openmm.Integrator) -> set[str]:
    if not isinstance(integrator, openmm.CustomIntegrator):
        return set()
    return {integrator.getComputationStep(index)[1] for index in range(integrator.getNumComputations())}
