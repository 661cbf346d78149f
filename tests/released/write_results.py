"""The script that wrote data/results, with the Reference platform of release 0.1.0 (commit 2c9f3e0).

    PYTHONPATH=tests python tests/released/write_results.py

It leaves existing files alone, because a result that is written anew proves nothing about the code that wrote it.
Two known flaws of that release are kept out of the results: under PME no scaled pair lies beyond the cutoff, and no
alchemical vdW force has a dispersion correction.
"""

import functools
import itertools
from pathlib import Path

import numpy as np
import openmm
from openmm import app

import openmmpolar
from openmmpolar import BufferedVdwForce
from support import amoeba, features, stored, synthetic
from support.cases import (
    METHODS,
    MULTIPOLE_GROUP,
    NONBONDED,
    POLARIZATIONS,
    Case,
    Stock,
    as_array,
    find,
    plain,
    set_multipole,
)
from support.features import VDW_LAMBDA, Force
from support.targets import REFERENCE

EPSILON = 1e-12
ALL_FRAMES = tuple(synthetic.FRAMES)


def accelerated(builder, method, polarization):
    case = builder().keeping(NONBONDED).using(method, polarization)
    if case.vdw is not None and method == "NoCutoff":
        case.vdw.setNonbondedMethod(case.vdw.NoCutoff)
    return Case(case.accelerated(EPSILON), case.positions)


def chains(box=synthetic.BOX):
    return synthetic.random_molecules(11, box=box, frames=ALL_FRAMES)


def unpolarizable_chains():
    case = chains()
    for i in range(len(case.positions)):
        set_multipole(case.multipoles, i, polarizability=0.0)
    return case


def with_all_features(method, polarization):
    """Scalings, a field, derivatives, a soft core, and other scale factors and Thole pairs than AMOEBA's."""
    case = features.molecules(method, polarization)
    case.multipoles.setCutoffDistance(0.78)
    for start in range(0, features.ION, synthetic.CHAIN_LENGTH):
        near = set(case.multipoles.getCovalentMap(start + 3, Stock.PolarizationCovalent14)) - {features.ION}
        case.multipoles.setCovalentMap(start + 3, Stock.PolarizationCovalent14, sorted(near))
    case.vdw.setUseDispersionCorrection(False)
    return Case(features.full_system(case, EPSILON), case.positions)


def fixed_charges():
    """Villin under Amber's charges, with induced dipoles."""
    pdb = app.PDBFile(str(Path(app.__file__).parent / "data" / "test.pdb"))
    modeller = app.Modeller(pdb.topology, pdb.positions)
    modeller.deleteWater()
    system = app.ForceField("amber14-all.xml", "amber14/tip3p.xml").createSystem(modeller.topology, app.PME, 0.8)
    alphas = [5e-4 if atom.element.symbol == "H" else 1.1e-3 for atom in modeller.topology.atoms()]
    force = openmmpolar.addInducedDipoles(system, alphas)
    force.setForceGroup(MULTIPOLE_GROUP)
    force.setPMEParameters(3.5, 36, 32, 30)
    return Case(system, as_array(modeller.positions)).keeping({MULTIPOLE_GROUP})


def fluid(box=synthetic.BOX, use_types=False, **settings):
    case = synthetic.vdw_fluid(BufferedVdwForce, box, use_types=use_types)
    force = find(case.system, BufferedVdwForce)
    for name, value in settings.items():
        getattr(force, f"set{name}")(value)
    if force.getAlchemicalMethod():
        force.setUseDispersionCorrection(False)
        force.addEnergyParameterDerivative(VDW_LAMBDA)
    return case


def builders():
    bind = functools.partial
    for method, polarization in itertools.product(METHODS, POLARIZATIONS):
        yield f"chains-{method}-{polarization}", bind(accelerated, chains, method, polarization)
        yield f"features-{method}-{polarization}", bind(with_all_features, method, polarization)
    for name, builder, method, polarization in [
        ("water", amoeba.water, "PME", "Mutual"),
        ("water", amoeba.water, "PME", "Extrapolated"),
        ("brine", amoeba.droplet, "NoCutoff", "Mutual"),
        ("villin", amoeba.villin, "PME", "Mutual"),
        ("villin", amoeba.villin, "NoCutoff", "Mutual"),
        ("ions", synthetic.ions, "PME", "Mutual"),
        ("ions", synthetic.ions, "NoCutoff", "Direct"),
        ("triclinic", bind(chains, synthetic.TRICLINIC_BOX), "PME", "Mutual"),
        ("unpolarizable", unpolarizable_chains, "PME", "Mutual"),
    ]:
        yield f"{name}-{method}-{polarization}", bind(accelerated, builder, method, polarization)
    yield "amber-PME-Mutual", fixed_charges
    lennard_jones = {"PotentialFunction": BufferedVdwForce.LennardJones, "SigmaCombiningRule": "ARITHMETIC"}
    annihilate = {"AlchemicalMethod": BufferedVdwForce.Annihilate, "SoftcorePower": 2, "SoftcoreAlpha": 0.4}
    yield "vdw-types", bind(fluid, use_types=True)
    yield "vdw-LennardJones", bind(fluid, synthetic.TRICLINIC_BOX, EpsilonCombiningRule="GEOMETRIC", **lennard_jones)
    yield "vdw-Decouple", bind(fluid, AlchemicalMethod=BufferedVdwForce.Decouple, EpsilonCombiningRule="W-H")
    yield "vdw-Annihilate", bind(fluid, NonbondedMethod=BufferedVdwForce.NoCutoff, **annihilate)


def assert_scaled_pairs_are_within_cutoff(case):
    force = find(case.system, Force)
    if force is None or not force.usesPeriodicBoundaryConditions():
        return
    bonds = np.array(
        [force.getScaleFactors(k) for k in (Force.PermanentScale, Force.PolarScale, Force.PolarIntraScale)]
    )
    groups = np.array([force.getScaleFactors(k) for k in (Force.DirectScale, Force.MutualScale)])
    is_scaled = np.concatenate([(bonds != 1).any(0), (groups != 1).any(0)])
    for i, relation in itertools.product(range(len(case.positions)), np.flatnonzero(is_scaled)):
        others = case.positions[list(force.getCovalentMap(i, relation))]
        assert np.all(np.linalg.norm(others - case.positions[i], axis=1) < plain(force.getCutoffDistance())), i


def main():
    for name, build in builders():
        if (stored.DIRECTORY / f"{name}.npz").exists():
            continue
        case = build()
        assert_scaled_pairs_are_within_cutoff(case)
        vdw = find(case.system, BufferedVdwForce)
        parameters = {VDW_LAMBDA: 0.75} if vdw is not None and vdw.getAlchemicalMethod() else {}
        # Positions that single precision holds exactly are the same input on every platform.
        positions = case.positions.astype(np.float32).astype(float)
        entry = stored.StoredCase(openmm.XmlSerializer.serialize(case.system), positions, parameters)
        run = entry.start(REFERENCE, EPSILON)
        entry.results = {measure.__name__: measure(run) for measure in (stored.evaluate, stored.query)}
        entry.write(name)


if __name__ == "__main__":
    main()
