"""Builds the System of each leg from a model, and keeps it in the directory."""

from __future__ import annotations

import dataclasses
import hashlib
import io
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import openmm
from openmm import app

from .._core.bindings import BufferedVdwForce, findForce
from .._util.frames import Frame
from .._util.units import plain
from ..tinker import Model
from ..tinker.building import restraints
from . import store
from .contexts import Setup
from .coupling import makeAlchemical
from .protocol import Protocol
from .schedules import State

_BAROSTAT_INTERVAL = 25
#: Up to so many atoms, one thread of the CPU is quicker than a GPU.
_SMALL_SYSTEM = 100
#: Of createSystem's arguments, these hold in the gas too. The others are about cutoffs.
_IN_GAS = (
    *("polarization", "mutualInducedTargetEpsilon", "mutualInducedMaxIterations", "constraints", "rigidWater"),
    *("flexibleConstraints", "hydrogenMass", "removeCMMotion"),
)


@dataclasses.dataclass
class LegSystem:
    """One leg, before it is sampled."""

    name: str
    model: Model
    ligand: Sequence[int]
    states: list[State]
    system: openmm.System
    #: What the user should know about the System.
    remarks: list[str]

    @classmethod
    def build(
        cls,
        name: str,
        model: Model,
        ligand: Sequence[int],
        annihilate: bool,
        protocol: Protocol,
        given: Mapping[str, Any],
    ) -> LegSystem:
        """The states are yet to be filled in. The given arguments are the user's for createSystem."""
        if name == "gas":
            given = {"nonbondedMethod": app.NoCutoff, **{key: given[key] for key in _IN_GAS if key in given}}
        system = model.createSystem(**{**protocol.masses, **given})
        remarks = _remove_restraints(system)
        makeAlchemical(system, ligand, annihilate)
        # With Tinker's rule, a wide polarization group would be another molecule in a box than in the gas.
        findForce(system).setScaleDistantPairs(True)
        if name != "gas":
            if not system.usesPeriodicBoundaryConditions():
                raise ValueError(f"The {name} leg needs periodic forces. Leave nonbondedMethod out, or give PME.")
            if protocol.pressure is not None:
                system.addForce(openmm.MonteCarloBarostat(protocol.pressure, protocol.temperature, _BAROSTAT_INTERVAL))
            remarks += _describe_cutoffs(system)
        return cls(name, model, ligand, [], system, remarks)

    @property
    def charge(self) -> float:
        """The ligand's charge, in e."""
        multipoles = findForce(self.system)
        return float(sum(plain(multipoles.getMultipoleParameters(atom)[0]) for atom in self.ligand))

    @property
    def is_small(self) -> bool:
        """Whether one thread of the CPU is quickest."""
        return self.system.getNumParticles() <= _SMALL_SYSTEM

    def digest(self) -> str:
        """The SHA-256 of the System's XML, by which a resumed calculation knows that it is the same."""
        xml = openmm.XmlSerializer.serialize(self.system)
        # The first lines have the version of OpenMM.
        return hashlib.sha256(xml[xml.index("<PeriodicBoxVectors") :].encode()).hexdigest()

    def keep_start(self, folder: Path) -> Frame:
        """Stores the structure and the System if that has not been done, and gives the stored structure."""
        if not (folder / "start.npz").exists():
            app.PDBFile.writeFile(self.model.topology, self.model.positions, text := io.StringIO())
            store.write_text(folder / "start.pdb", text.getvalue())
            store.write_text(folder / "system.xml", openmm.XmlSerializer.serialize(self.system))
            box = np.array([plain(vector) for vector in self.system.getDefaultPeriodicBoxVectors()])
            store.save_arrays(
                folder / "start.npz", {"positions": plain(self.model.getPositions(asNumpy=True)), "box": box}
            )
        start = store.load_arrays(folder / "start.npz")
        return Frame(start["positions"], np.zeros_like(start["positions"]), start["box"])

    def setup(self, protocol: Protocol, platform: str | None, together: int) -> Setup:
        """What the workers make their Contexts from."""
        xml = zlib.compress(openmm.XmlSerializer.serialize(self.system).encode())
        return Setup(xml, protocol.temperature, protocol.step, platform, self.is_small, together)


def _remove_restraints(system: openmm.System) -> list[str]:
    """Poltype2's keys freeze torsions, and Tinker's own protocols hold the ligand. Both would change the result."""
    indices = [index for index, force in enumerate(system.getForces()) if force.getName() == restraints.NAME]
    for index in reversed(indices):
        system.removeForce(index)
    return ["The key's restraints are left out, so the result is that of the free molecules."] * bool(indices)


def _describe_cutoffs(system: openmm.System) -> list[str]:
    multipoles, remarks = findForce(system), []
    if multipoles.getNonbondedMethod() != multipoles.PME:
        remarks.append("The multipoles are cut off, which biases the result. Add ewald to the key.")
    if not all(f.getUseDispersionCorrection() for f in system.getForces() if isinstance(f, BufferedVdwForce)):
        remarks.append("The result lacks the dispersion beyond the cutoff. Add vdw-correction to the key.")
    return remarks
