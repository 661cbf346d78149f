"""Puts the System together."""

from __future__ import annotations

import openmm

from ..contents import Contents
from . import multipoles, restraints, solvent, valence, vdw
from .boundary import Boundary
from .constraints import Constraints, find_masses
from .options import Options


def create_system(contents: Contents, options: Options) -> openmm.System:
    """Creates the System, with all forces in group 0."""
    system, box = openmm.System(), contents.box
    if box is not None:
        system.setDefaultPeriodicBoxVectors(*box)
    boundary = Boundary.read(contents, options, box)
    constraints = Constraints(contents, options)
    masses = find_masses(contents, options, constraints.rigid_oxygens)
    for mass in masses:
        system.addParticle(mass)
    constraints.add_to(system)
    forces = [
        *valence.create_forces(contents, boundary, constraints.without_terms),
        *vdw.create_forces(contents, options, boundary),
        *multipoles.create_forces(contents, options, boundary),
        *solvent.create_forces(contents, options, boundary),
        *restraints.create_forces(contents, boundary.box, masses),
    ]
    # A restraint to a place in space holds the center of mass itself.
    is_anchored = any(isinstance(force, openmm.CustomExternalForce) for force in forces)
    if not is_anchored if options.removeCMMotion is None else options.removeCMMotion:
        forces.append(openmm.CMMotionRemover())
    for force in forces:
        system.addForce(force)
    return system
