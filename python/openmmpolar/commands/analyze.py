"""``python -m openmmpolar analyze``: the energy by term, the moments and the polarizability, in Tinker's units."""

from __future__ import annotations

import argparse
from collections.abc import Iterable

import numpy as np
import openmm
from openmm import unit

from .. import platforms, tinker
from .._core.bindings import GeneralizedKirkwoodForce, PolarizableMultipoleForce, getEnergyTerms
from . import inputs

#: Up to so many atoms, double precision on the Reference platform is bearable. Beyond it the CPU platform serves.
_REFERENCE_ATOMS = 10_000
#: The labels of the terms, in Tinker's order.
_TERMS = {
    **{"bond": "Bond stretching", "angle": "Angle bending", "strbnd": "Stretch-bend", "ureybrad": "Urey-Bradley"},
    **{"opbend": "Out-of-plane bend", "torsion": "Torsional angle", "pitors": "Pi-orbital torsion"},
    **{"strtors": "Stretch-torsion", "angtors": "Angle-torsion", "tortors": "Torsion-torsion", "vdw": "Van der Waals"},
    **{"repulsion": "Repulsion", "dispersion": "Dispersion"},
    **{"multipole": "Atomic multipoles", "polarization": "Polarization", "chgtrn": "Charge transfer"},
    **{"solvation": "Implicit solvation", "restraint": "Geometric restraints"},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the arguments of ``python -m openmmpolar analyze``."""
    parser.add_argument("file", help="a Tinker .xyz file, or an .arc file for each of its frames")
    inputs.add_tinker_arguments(parser)
    inputs.add_cavity_argument(parser)
    parser.add_argument("--energy-only", action="store_true", help="leave out the moments and the polarizability")
    parser.add_argument("--virial", action="store_true", help="add the internal virial")
    inputs.add_platform_argument(parser, f"a GPU; else Reference up to {_REFERENCE_ATOMS:,} atoms, and CPU beyond")


@inputs.reports_failures
def main(args: argparse.Namespace) -> int:
    """Prints each frame as soon as it is read."""
    model = tinker.load(args.file, args.key, args.parameters)
    system = model.createSystem(removeCMMotion=False, cavityTerm=args.cavity_term)
    if args.virial and any(isinstance(force, GeneralizedKirkwoodForce) for force in system.getForces()):
        raise ValueError("the plugin has no virial for implicit solvent. Leave out --virial.")
    platform, properties = _choose_device(args.platform, system.getNumParticles())
    context = openmm.Context(system, openmm.VerletIntegrator(0.001), platform, properties)
    precision = properties.get("Precision") or platforms.precisions_of(platform.getName())[0]
    print(f"Files: {', '.join(map(str, model.files))}")
    print(f"Atoms: {system.getNumParticles()}. Platform: {platform.getName()}, in {precision} precision.")
    multipoles = [force for force in system.getForces() if isinstance(force, PolarizableMultipoleForce)]
    for number, frame in enumerate(model.readFrames(model.files[0]), 1):
        if frame.boxVectors is not None:
            context.setPeriodicBoxVectors(*frame.boxVectors)
        context.setPositions(frame.positions)
        try:
            rows = list(_energy_rows(context))
            if args.virial:
                virial = tinker.getInternalVirial(context).value_in_unit(unit.kilocalorie_per_mole)
                rows += zip(("Internal virial, kcal/mol", "", ""), virial, strict=True)
            for force in () if args.energy_only else multipoles:
                rows += _electric_rows(force, context, model.momentScale)
        except openmm.OpenMMException as error:
            raise ValueError(f"{model.files[0]}, frame {number}: {error} Particles count from 0 here.") from error
        print(f"\nFrame {number}" + (f": {frame.title}" if frame.title else ""))
        for label, values in rows:
            print(f"  {label:34}" + "".join(_format(value, model.digits) for value in values))
    return 0


def _format(value: float, digits: int) -> str:
    """Adding zero takes the sign from what rounds to zero."""
    return f" {round(value, digits) + 0.0:{digits + 11}.{digits}f}"


def _choose_device(name: str | None, atoms: int) -> tuple[openmm.Platform, dict[str, str]]:
    platform, properties = inputs.choose_device(name)
    if "Precision" in properties:
        return platform, {**properties, "Precision": "double"}
    return inputs.choose_device("Reference") if name is None and atoms <= _REFERENCE_ATOMS else (platform, properties)


def _energy_rows(context: openmm.Context) -> Iterable[tuple[str, Iterable[float]]]:
    terms = {key: value.value_in_unit(unit.kilocalorie_per_mole) for key, value in getEnergyTerms(context).items()}
    yield "Total potential energy, kcal/mol", [sum(terms.values())]
    yield from ((f"  {label}", [terms[key]]) for key, label in _TERMS.items() if terms.get(key))


def _electric_rows(
    force: PolarizableMultipoleForce, context: openmm.Context, scale: float
) -> Iterable[tuple[str, Iterable[float]]]:
    moments = np.array(force.getSystemMultipoleMoments(context)) / scale
    yield "Total charge, e", moments[:1]
    yield "Dipole moment, Debye", [float(np.linalg.norm(moments[1:4]))]
    yield "  x, y, z", moments[1:4]
    yield from zip(("Quadrupole moment, Debye Angstrom", "", ""), moments[4:].reshape(3, 3), strict=True)
    tensor = np.array(force.getPolarizabilityTensor(context).value_in_unit(unit.angstrom**3))
    yield "Polarizability, Angstrom^3", [float(np.trace(tensor)) / 3]
    yield from zip(("  Tensor", "", ""), tensor, strict=True)
