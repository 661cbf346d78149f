"""Systems that are stored with the results of release 0.1.0, and the measurements that gave those results."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import openmm

from .cases import MULTIPOLE_GROUP, VDW_GROUP, Run, as_array, find, plain
from .features import FIELD, Force

DIRECTORY = Path(__file__).parents[1] / "released" / "data" / "results"
PROBE_POINTS = [[0.83, 0.71, 0.62], [-0.47, 0.29, 1.13], [2.9, -1.7, 0.4]]


@dataclass
class StoredCase:
    """The plugin's forces as XML, with positions, values of global parameters, and each measurement's results."""

    xml: str
    positions: np.ndarray
    parameters: dict[str, float]
    results: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)

    @classmethod
    def read(cls, name):
        with np.load(DIRECTORY / f"{name}.npz") as file:
            arrays = dict(file)
        xml, parameters = (arrays.pop(key).tobytes().decode() for key in ("system", "parameters"))
        case = cls(xml, arrays.pop("positions"), json.loads(parameters))
        for key, values in arrays.items():
            measurement, what = key.split(": ")
            case.results.setdefault(measurement, {})[what] = values
        return case

    def write(self, name):
        texts = {"system": self.xml, "parameters": json.dumps(self.parameters)}
        encoded = {key: np.frombuffer(text.encode(), np.uint8) for key, text in texts.items()}
        results = {f"{key}: {what}": values for key, found in self.results.items() for what, values in found.items()}
        np.savez_compressed(DIRECTORY / f"{name}.npz", positions=self.positions, **encoded, **results)

    def start(self, target, epsilon):
        system = openmm.XmlSerializer.deserialize(self.xml)
        if (multipoles := find(system, Force)) is not None:
            multipoles.setMutualInducedTargetEpsilon(epsilon)
        return Run(system, self.positions, target).set(self.parameters)


def _forces(run):
    named = {"multipole": (run.multipoles, MULTIPOLE_GROUP), "vdw": (run.vdw, VDW_GROUP)}
    return [(name, force, group) for name, (force, group) in named.items() if force is not None]


def evaluate(run):
    """The energy, forces and parameter derivatives of each force, and the induced dipoles."""
    results = {}
    for name, force, group in _forces(run):
        result = run.evaluate({group})
        results |= {f"{name} energy": result.energy, f"{name} forces": result.forces}
        names = list(map(force.getEnergyParameterDerivativeName, range(force.getNumEnergyParameterDerivatives())))
        # Derivatives in the same unit form one vector, because a single one can be close to zero.
        for kind, is_field in (("lambda", False), ("field", True)):
            if chosen := [parameter for parameter in names if (parameter in FIELD) == is_field]:
                derivatives = run.derivatives({group})
                results[f"{name} derivatives by {kind}"] = [derivatives[parameter] for parameter in chosen]
    if run.multipoles is not None:
        results["induced dipoles"] = run.query("getInducedDipoles")
    return results


def query(run):
    """The answers to all other queries."""
    results = {f"{name} virial": as_array(force.getVirial(run.context)) for name, force, _ in _forces(run)}
    if run.multipoles is None:
        return results
    parts = run.multipoles.getEnergyComponents(run.context)
    return results | {
        "energy components": [plain(part) for part in (parts.permanent, parts.polarization, parts.external)],
        "permanent dipoles": run.query("getLabFramePermanentDipoles"),
        "total dipoles": run.query("getTotalDipoles"),
        "system dipole": run.query("getSystemDipole"),
        "system moments": run.query("getSystemMultipoleMoments"),
        "field": run.query("getElectricField", range(len(run.positions)), [0, 1]),
        "potential": run.potential(PROBE_POINTS),
        "polarizability": run.query("getPolarizabilityTensor"),
    }
