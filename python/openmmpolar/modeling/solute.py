"""Tells Modeller.addSolvent the radii and the charges of a solute, without a ForceField."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import openmm
from openmm import unit

from .._core.bindings import BufferedVdwForce, findForce
from .hydrogens import MAX_HYDROGEN_MASS

#: Modeller takes a Lennard-Jones sigma, which is this multiple of AMOEBA's radius.
_SIGMA_PER_RADIUS = 2 ** (5 / 6)
_HYDROGEN_RADIUS, _HEAVY_RADIUS = 0.14, 0.185  # nm


class Solute:
    """Stands in for the force field. With AMOEBA's own, Modeller finds no radii and puts water into the solute."""

    def __init__(self, sites: Iterable[tuple[Any, Any, Any]], is_lennard_jones: bool = False) -> None:
        """Each site has a charge, and sigma and epsilon as BufferedVdwForce takes them."""
        self._system, force = openmm.System(), openmm.NonbondedForce()
        for charge, sigma, epsilon in sites:
            self._system.addParticle(1.0)
            force.addParticle(charge, (2 if is_lennard_jones else _SIGMA_PER_RADIUS) * sigma, epsilon)
        self._system.addForce(force)

    @classmethod
    def of(cls, system: openmm.System) -> Solute:
        """The particles of a System from createSystem."""
        multipoles = findForce(system)
        vdw = next((force for force in system.getForces() if isinstance(force, BufferedVdwForce)), None)
        if vdw is None:
            masses = (system.getParticleMass(i).value_in_unit(unit.dalton) for i in range(system.getNumParticles()))
            return cls.without_vdw((multipoles.getMultipoleParameters(i)[0], mass) for i, mass in enumerate(masses))
        sites = [
            (multipoles.getMultipoleParameters(i)[0], *vdw.getParticleTypeParameters(vdw.getParticleParameters(i)[5]))
            for i in range(system.getNumParticles())
        ]
        return cls(sites, vdw.getPotentialFunction() == vdw.LennardJones)

    @classmethod
    def without_vdw(cls, sites: Iterable[tuple[Any, float]]) -> Solute:
        """HIPPO has no radii, so its atoms get AMOEBA's usual ones. Each site has a charge, and a mass in amu."""
        return cls(
            (charge, _HYDROGEN_RADIUS if mass < MAX_HYDROGEN_MASS else _HEAVY_RADIUS, 1.0) for charge, mass in sites
        )

    def createSystem(self, *_: Any, **__: Any) -> openmm.System:
        """Modeller asks again once it has added water, but then only for the net charge."""
        return self._system
