"""Runs OpenMM's ForceField.createSystem with replacements for its slow and faulty steps."""

from __future__ import annotations

import copy
import functools
from typing import Any

import openmm
from openmm import app
from openmm.app import forcefield as stock

from ..._core.bindings import accelerate
from . import _angles, _bonds, _couplings, _multipoles, _settings, _solvent, _torsion_torsions


def createSystem(
    forceField: app.ForceField, topology: app.Topology, *positional: Any, **arguments: Any
) -> openmm.System:
    """Creates a System with the plugin's forces, in a time that is linear in the number of atoms.

    It stands for forceField.createSystem(topology, ...) and then accelerate(system, valence=True), and takes the
    arguments of the former. Unlike them, it applies the scale factors of the force field's files, and its result does
    not depend on the topologies that the ForceField has served before.

    Import openmmpolar before loading the ForceField, because OpenMM does not keep the scale factors that it reads.

    Raises
    ------
    ValueError
        If the files disagree on a setting, ask for one that the plugin lacks, or lack a parameter.
    OpenMMException
        If the force field has no multipoles.
    """
    if not isinstance(forceField, app.ForceField):
        raise TypeError(f"createSystem: forceField must be an openmm.app.ForceField, not {type(forceField).__name__}")
    _settings.require_supported(forceField)
    system = _with_replaced_steps(forceField).createSystem(topology, *positional, **arguments)
    # A template generator may have loaded further files.
    _settings.require_supported(forceField)
    multipoles = accelerate(system, valence=True)
    _settings.apply_scale_factors(forceField, multipoles)
    return system


def _with_replaced_steps(force_field: app.ForceField) -> app.ForceField:
    """A shallow copy for one call of createSystem. The original keeps its generators, so other threads may use it."""
    working = copy.copy(force_field)

    # Matching may load files, which must go into the original. Only then is the list of generators complete.
    def match_templates(*args: Any, **keywords: Any) -> Any:
        templates = force_field._matchAllResiduesToTemplates(*args, **keywords)
        generators = force_field.getGenerators()
        working._forces = [_replace_step(generator, generators) for generator in generators]
        # The solvent reads the multipoles' charges, whatever the order of the files.
        working._forces.sort(key=lambda generator: isinstance(generator, stock.AmoebaGeneralizedKirkwoodGenerator))
        return templates

    working._matchAllResiduesToTemplates = match_templates
    return working


#: For a class of OpenMM's generators, the method to replace and its replacement. That takes the generator, the list of
#: all generators, and the method's arguments. The other generators are linear, and keep nothing between calls.
_STEPS: dict[type, tuple[str, Any]] = {
    stock.AmoebaBondGenerator: ("createForce", _bonds.add_bonds),
    stock.AmoebaOutOfPlaneBendGenerator: ("postprocessSystem", _angles.add_angle_terms),
    stock.AmoebaStretchTorsionGenerator: ("postprocessSystem", _couplings.add_stretch_torsions),
    stock.AmoebaAngleTorsionGenerator: ("postprocessSystem", _couplings.add_angle_torsions),
    stock.AmoebaTorsionTorsionGenerator: ("createForce", _torsion_torsions.add_torsion_torsions),
    stock.AmoebaMultipoleGenerator: ("createForce", _multipoles.add_multipoles),
    stock.AmoebaGeneralizedKirkwoodGenerator: ("createForce", _solvent.add_kirkwood),
}


def _replace_step(generator: Any, generators: list[Any]) -> Any:
    """A copy of the generator with its step replaced. A user's own generator, subclass or method stays as it is."""
    method, step = _STEPS.get(type(generator), ("", None))
    if step is None or method in vars(generator):
        return generator
    twin = copy.copy(generator)
    setattr(twin, method, functools.partial(step, twin, generators))
    return twin
