"""Turns the stored series of both engines into the properties of the liquid."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from openmm import unit

from openmmpolar._util.arrays import Array
from openmmpolar._util.units import GAS_CONSTANT

from . import files, water
from .estimates import Comparison, Estimate
from .files import Record, ValidationError

_BAR = (unit.bar * unit.AVOGADRO_CONSTANT_NA).value_in_unit(unit.kilojoule_per_mole / unit.nanometer**3)
_DALTON_PER_NM3 = (unit.dalton / unit.nanometer**3 / unit.AVOGADRO_CONSTANT_NA).value_in_unit(
    unit.gram / unit.centimeter**3
)
#: Bins of g(r) below this hold too few pairs for their means to be normally distributed, and are not compared.
_SPARSE_RDF = 0.05


@dataclass(frozen=True)
class Liquid:
    """Each Comparison has the plugin first and stock second."""

    #: Each engine, and "gas", has its stored record here, without the discarded samples.
    runs: dict[str, Record]
    density: Comparison  # g/cm³
    #: The heat is in kJ/mol. Its errors are the liquid's alone, because the gas term is common to both engines.
    vaporization: Comparison
    dipole: Comparison  # Debye
    #: An isolated molecule has this potential energy, in kJ/mol.
    gas: Estimate
    #: This maps the middle of each bin (nm) to g(r).
    rdf: dict[float, Comparison]


def analyze(directory: Path, discard: float) -> Liquid:
    """Leaves out the first picoseconds of each run, in which it forgets the common frame."""
    names = {**{engine: water.liquid_file(engine) for engine in water.ENGINES}, "gas": water.GAS_FILE}
    runs = {run: load_series(directory / name, discard) for run, name in names.items()}
    plugin, stock = (runs[engine] for engine in water.ENGINES)
    if any(run["protocol"] != plugin["protocol"] for run in runs.values()):
        raise ValidationError(f"the runs in {directory} have different protocols; make them from one start.npz")
    gas = Estimate.of(runs["gas"]["energy"] / runs["gas"]["molecules"])
    return Liquid(
        runs,
        Comparison(Estimate.of(density(plugin)), Estimate.of(density(stock))),
        Comparison(Estimate.of(vaporization(plugin, gas.mean)), Estimate.of(vaporization(stock, gas.mean))),
        Comparison(Estimate.of(plugin["dipole"]), Estimate.of(stock["dipole"])),
        gas,
        compare_rdf(plugin, stock),
    )


def density(run: Record) -> Array:
    """The series of densities, in g/cm³."""
    mass = run["mass"] if "mass" in run else run["molecules"] * run["molecular_mass"]
    return _DALTON_PER_NM3 * mass / run["volume"]


def vaporization(run: Record, gas_energy: float) -> Array:
    """The series of ΔH = U_gas + RT - (U + pV)/N, in kJ/mol. The kinetic energies cancel, and the gas is ideal."""
    protocol = water.Protocol(**run["protocol"])
    enthalpy = (run["energy"] + _BAR * protocol.pressure * run["volume"]) / run["molecules"]
    return gas_energy + GAS_CONSTANT * protocol.temperature - enthalpy


def load_series(path: Path, discard: float) -> Record:
    """A stored run without its first picoseconds."""
    run = files.load(path)
    protocol = water.Protocol(**run["protocol"])
    first = protocol.steps_in(discard) // protocol.sample_interval
    names = [name for name, value in run.items() if isinstance(value, np.ndarray) and name != "edges"]
    kept = {name: run[name][first:].astype(float) for name in names}
    if len(kept["energy"]) < 3:
        raise ValidationError(f"{path} has fewer than 3 samples after its first {discard:g} ps; run longer")
    if not all(np.isfinite(series).all() for series in kept.values()):
        raise ValidationError(f"{path} holds values that are not finite; its simulation blew up")
    picoseconds = len(kept["energy"]) * protocol.sample_interval * protocol.step
    return {**run, **kept, "picoseconds": picoseconds, "discard": discard}


def compare_rdf(first: Record, second: Record) -> dict[float, Comparison]:
    """Maps the middle of each bin (nm) that is not sparse to g(r) of both runs."""
    middles = (first["edges"][1:] + first["edges"][:-1]) / 2
    bins = np.flatnonzero(np.maximum(first["rdf"].mean(axis=0), second["rdf"].mean(axis=0)) > _SPARSE_RDF)
    return {
        float(middles[i]): Comparison(Estimate.of(first["rdf"][:, i]), Estimate.of(second["rdf"][:, i]), len(bins))
        for i in bins
    }
