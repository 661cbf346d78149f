"""Makes a big water box from copies of a small one, in time proportional to its size."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import openmm

from .._util.frames import Frame
from .._util.units import plain

Tiles = tuple[int, int, int]


def tile_frame(frame: Frame, tiles: Tiles) -> Frame:
    """Repeats a periodic frame along its box vectors."""
    shifts = np.array(list(itertools.product(*map(range, tiles)))) @ frame.box
    positions = (shifts[:, None, :] + frame.positions).reshape(-1, 3)
    return Frame(positions, np.tile(frame.velocities, (len(shifts), 1)), frame.box * np.array(tiles)[:, None])


def tile_system(system: openmm.System, tiles: Tiles) -> None:
    """Extends, in place, a System of flexible water with OpenMM's own forces, to match tile_frame()."""
    size = system.getNumParticles()
    offsets = range(size, size * math.prod(tiles), size)
    if not offsets:
        return
    for mass in _plain([system.getParticleMass(i) for i in range(size)]) * len(offsets):
        system.addParticle(mass)
    box = system.getDefaultPeriodicBoxVectors()
    system.setDefaultPeriodicBoxVectors(*(vector * count for vector, count in zip(box, tiles, strict=True)))
    for force in system.getForces():
        if isinstance(force, openmm.HippoNonbondedForce):
            _tile_hippo(force, size, offsets)
        elif isinstance(force, openmm.AmoebaMultipoleForce):
            _tile_multipoles(force, size, offsets)
        elif isinstance(force, openmm.AmoebaVdwForce) and force.getUseParticleTypes():
            _tile_vdw(force, size, offsets)
        elif isinstance(force, (openmm.CustomBondForce, openmm.HarmonicBondForce)):
            _tile_terms(force.getNumBonds(), force.getBondParameters, force.addBond, 2, offsets)
        elif isinstance(force, openmm.CustomAngleForce):
            _tile_terms(force.getNumAngles(), force.getAngleParameters, force.addAngle, 3, offsets)
        elif not isinstance(force, openmm.CMMotionRemover):
            raise openmm.OpenMMException(f"a water box with a {force.getName()} cannot be tiled; use amoeba2018.xml")


def _plain(values: Sequence[Any]) -> list[Any]:
    """Strips units once, which makes each of the many later calls cheaper."""
    return list(map(plain, values))


def _tile_terms(count: int, get: Callable[[int], Any], add: Callable[..., int], atoms: int, offsets: range) -> None:
    terms = [_plain(get(i)) for i in range(count)]
    for offset, term in itertools.product(offsets, terms):
        add(*[atom + offset for atom in term[:atoms]], *term[atoms:])


def _tile_vdw(force: openmm.AmoebaVdwForce, size: int, offsets: range) -> None:
    sites = [(force.getParticleParameters(i), force.getParticleExclusions(i)) for i in range(size)]
    for offset, ((parent, _, _, reduction, alchemical, kind, scale), excluded) in itertools.product(offsets, sites):
        index = force.addParticle(parent + offset, kind, reduction, alchemical, scale)
        force.setParticleExclusions(index, [atom + offset for atom in excluded])


def _tile_hippo(force: openmm.HippoNonbondedForce, size: int, offsets: range) -> None:
    sites = [_plain(force.getParticleParameters(i)) for i in range(size)]
    for offset, site in itertools.product(offsets, sites):
        force.addParticle(*site[:-3], *(atom + offset if atom >= 0 else atom for atom in site[-3:]))
    _tile_terms(force.getNumExceptions(), force.getExceptionParameters, force.addException, 2, offsets)


def _tile_multipoles(force: openmm.AmoebaMultipoleForce, size: int, offsets: range) -> None:
    sites = [(_plain(force.getMultipoleParameters(i)), force.getCovalentMaps(i)) for i in range(size)]
    for offset, (site, maps) in itertools.product(offsets, sites):
        frame_atoms = [atom + offset if atom >= 0 else atom for atom in site[4:7]]
        index = force.addMultipole(*site[:4], *frame_atoms, *site[7:])
        for kind, atoms in enumerate(maps):
            if atoms:
                force.setCovalentMap(index, kind, [atom + offset for atom in atoms])
