"""What prepare() or a reporter may change while a run is under way: settings, and Context parameters."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

import openmm

from .._core.bindings import PolarLangevinIntegrator
from .._util.units import plain

#: OpenMM's checkpoint holds none of these settings of an integrator. Each has a getter and a setter.
_INTEGRATOR_SETTINGS = (
    "CollisionFrequency",
    "ConstraintTolerance",
    "DefaultFriction",
    "DrudeFriction",
    "DrudeTemperature",
    "ErrorTolerance",
    "Friction",
    "IntegrationForceGroups",
    "MaxDrudeDistance",
    "MaximumPairDistance",
    "MaximumStepSize",
    "MinimizationErrorTolerance",
    "RelativeCollisionFrequency",
    "RelativeTemperature",
    "SlowForceGroups",
    "StepSize",
    "Temperature",
)
_ENSEMBLE_PARAMETER = re.compile(
    r"(Anisotropic|Membrane)?MonteCarlo(Pressure|Temperature|SurfaceTension)[XYZ]?|Andersen\w+"
)

#: An accessor consists of a setting's name in words, its getter and its setter.
_Accessor = tuple[str, Callable[[], Any], Callable[[float], None]]
#: This maps a Context parameter to the value that createSimulation() gave it and the one that it has got since.
ChangedParameters = dict[str, list[float]]


def is_ensemble_parameter(name: str) -> bool:
    """Whether a Context parameter belongs to a barostat or a thermostat.

    Each stage takes these from createSimulation(), as it takes the integrator's temperature, so that the two agree.
    """
    return bool(_ENSEMBLE_PARAMETER.fullmatch(name))


def read_integrator_settings(integrator: openmm.Integrator) -> dict[str, float]:
    """Returns the settings in OpenMM's units."""
    return {name: plain(get()) for name, get, _ in _integrator_accessors(integrator, "the integrator")}


def read_force_settings(context: openmm.Context) -> dict[str, float]:
    """Returns how often the barostats and the remover of center-of-mass motion act."""
    return {name: get() for name, get, _ in _force_accessors(context)}


def read_settings(context: openmm.Context) -> dict[str, float]:
    """Returns all settings that restore_settings() can restore."""
    return read_integrator_settings(context.getIntegrator()) | read_force_settings(context)


def restore_settings(context: openmm.Context, settings: Mapping[str, float]) -> None:
    """Sets each of the given settings whose value in the Context differs."""
    for name, get, put in (
        *_integrator_accessors(context.getIntegrator(), "the integrator"),
        *_force_accessors(context),
    ):
        if name in settings and plain(get()) != settings[name]:
            put(settings[name])


def find_changed_parameters(
    initial: Mapping[str, float], now: Mapping[str, float], earlier: ChangedParameters
) -> ChangedParameters:
    """Notes what has changed since createSimulation(). An earlier change outlasts a stage that lacks the parameter."""
    changed = {name: values for name, values in earlier.items() if name not in initial}
    for name, value in initial.items():
        if now[name] != value and not is_ensemble_parameter(name):
            changed[name] = [value, now[name]]
    return changed


def carry_over(context: openmm.Context, changed: ChangedParameters, assigned: Collection[str]) -> None:
    """Repeats the changes in a new stage, unless its createSimulation() has assigned a value or another default."""
    for name, value in dict(context.getParameters()).items():
        if name in changed and name not in assigned and value == changed[name][0]:
            context.setParameter(name, changed[name][1])


def _integrator_accessors(integrator: openmm.Integrator, label: str) -> Iterator[_Accessor]:
    if isinstance(integrator, openmm.CompoundIntegrator):
        yield f"CurrentIntegrator of {label}", integrator.getCurrentIntegrator, integrator.setCurrentIntegrator
        for index in range(integrator.getNumIntegrators()):
            yield from _integrator_accessors(integrator.getIntegrator(index), f"integrator {index}")
        return
    # A subclass in Python keeps its settings in variables, which a checkpoint holds. Only a wrapped class has thisown.
    wrapped = next(cls for cls in type(integrator).__mro__ if "thisown" in vars(cls))
    for name in _INTEGRATOR_SETTINGS:
        if not hasattr(wrapped, f"set{name}"):
            continue
        get, put = (functools.partial(getattr(wrapped, verb + name), integrator) for verb in ("get", "set"))
        if isinstance(integrator, openmm.NoseHooverIntegrator) and name.endswith(("Temperature", "CollisionFrequency")):
            for chain in range(integrator.getNumThermostats()):
                chain_get, chain_put = functools.partial(get, chainID=chain), functools.partial(put, chainID=chain)
                yield f"{name} of thermostat {chain} of {label}", chain_get, chain_put
        else:
            yield f"{name} of {label}", get, put
    if isinstance(integrator, PolarLangevinIntegrator):
        for level, name in enumerate(("MiddleSteps", "InnerSteps")):
            get_count = functools.partial(_get_substeps, integrator, level)
            yield f"{name} of {label}", get_count, functools.partial(_set_substeps, integrator, level)


def _get_substeps(integrator: PolarLangevinIntegrator, level: int) -> int:
    """Returns 0 for automatic substeps, which must go on following the step size after a restart."""
    return 0 if integrator.hasAutomaticSubsteps() else integrator.getSubsteps()[level]


def _set_substeps(integrator: PolarLangevinIntegrator, level: int, count: float) -> None:
    if count == 0:
        integrator.resetSubsteps()
    else:
        substeps = list(integrator.getSubsteps())
        substeps[level] = int(count)
        integrator.setSubsteps(*substeps)


def _force_accessors(context: openmm.Context) -> Iterator[_Accessor]:
    for index, force in enumerate(context.getSystem().getForces()):
        if hasattr(force, "setFrequency"):
            yield f"the frequency of force {index} ({type(force).__name__})", force.getFrequency, force.setFrequency
