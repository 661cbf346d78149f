"""Decides whether a model needs water, and adds it."""

from __future__ import annotations

import numpy as np
from openmm import unit

from .._core import arguments
from .._core.bindings import findForce
from .._util.units import plain
from ..tinker import Model
from .legs import LegSystem
from .options import Options
from .protocol import to_positive

#: In g/cm^3. Below the first, a box holds no liquid. Above the second, it has no room for more water.
_EMPTY, _FULL = 0.4, 0.85
_AMU_PER_NM3 = 602.214  # in 1 g/cm^3
#: In nm. It lets a small solute's box hold a cutoff of 1.2 nm.
_PADDING = 1.5


def is_needed(model: Model, options: Options) -> bool:
    """A box alone does not tell, since a crystal's cell or a key's a-axis gives one too."""
    box = model.topology.getPeriodicBoxVectors()
    if options.solvate is not None:
        if not arguments.to_bool(options.solvate, "solvate", "1") and box is None:
            raise ValueError("solvate is False, but the model has no box.")
        return bool(options.solvate)
    if box is None:
        return True
    mass = sum(plain(atom.element.mass) for atom in model.topology.atoms() if atom.element)
    density = mass / np.linalg.det(plain(box)) / _AMU_PER_NM3
    if _EMPTY <= density < _FULL:
        raise ValueError(
            f"The model's box has a density of {density:.2f} g/cm^3, so it may or may not lack solvent. Give "
            "solvate=True (--solvate) for a new box of water, or solvate=False (--no-solvate) to use it as it is."
        )
    if density < _EMPTY:
        options.log(f"The model's box has a density of {density:.2f} g/cm^3, so a new box of water takes its place.")
    return bool(density < _EMPTY)


def without_box(model: Model) -> Model:
    """A copy, which gets an Ewald sum and the dispersion correction when it is solvated."""
    copy = model.select(range(model.topology.getNumAtoms()))
    copy.topology.setPeriodicBoxVectors(None)
    return copy


def solvate(model: Model, options: Options, neutralize: bool) -> Model:
    """A copy in a new box of water."""
    padding = to_positive(_PADDING if options.padding is None else options.padding, "padding", unit.nanometer)
    salt = to_positive(options.ionicStrength, "ionicStrength", unit.molar, may_be_zero=True)
    return model.solvate(padding=padding * unit.nanometer, ionicStrength=salt * unit.molar, neutralize=neutralize)


def require_same_water(first: LegSystem, second: LegSystem) -> None:
    """The cycle closes only if both legs have the same solvent."""
    oxygens = []
    for leg in (first, second):
        waters = [residue for residue in leg.model.topology.residues() if residue.name == "HOH"]
        for oxygen in (atom for residue in waters[-1:] for atom in residue.atoms() if atom.element.symbol == "O"):
            charge, *_, polarizability = findForce(leg.system).getMultipoleParameters(oxygen.index)
            oxygens.append(f"a charge of {plain(charge):.5f} e and {1000 * plain(polarizability):.4f} Angstrom^3")
    if len(set(oxygens)) > 1:
        raise ValueError(
            f"Water's oxygen has {oxygens[0]} in the {first.name} leg, but {oxygens[1]} in the {second.name} leg. "
            "Give a complex without water, so that both legs are solvated alike."
        )
