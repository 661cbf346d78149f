"""Builds the System of ``simulate`` once, and stores it, so that every restart runs the same one."""

from __future__ import annotations

import argparse
import functools
import hashlib
import json
import tempfile
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import openmm
from openmm import app, unit

from .. import tinker
from .._core.bindings import PenetrationForce, PolarLangevinIntegrator
from ..modeling import createSystem
from ..modeling.hydrogens import HEAVY_HYDROGEN, MAX_ORDINARY_TIMESTEP
from ..modeling.solute import Solute
from ..tinker.files import locating

VERSION = 1
FORCE_FIELD = "amoeba2018.xml"
#: HIPPO and AMOEBA+ have no surrogate, so there ordinary hydrogens bear steps of only so many fs.
_MAX_PENETRATION_TIMESTEP = 3.0
#: These are Tinker's cutoffs, in nm.
_PERIODIC = {"nonbondedMethod": app.PME, "nonbondedCutoff": 0.7, "vdwCutoff": 0.9}
_READERS = {".pdb": app.PDBFile, ".ent": app.PDBFile, ".cif": app.PDBxFile, ".mmcif": app.PDBxFile}
#: A run goes on only with the same values of these arguments.
_FIXED = ("force_field", "solvate", "ionic_strength", "timestep", "temperature", "pressure", "cavity_term")


@dataclass(frozen=True)
class _Start:
    system: openmm.System
    topology: app.Topology
    positions: Any
    #: The model, if the files are Tinker's.
    model: tinker.Model | None = None


def prepare_once(args: argparse.Namespace, folder: Path, interval: int) -> dict[str, Any]:
    """Fills a new folder, or checks that an old one is of the same run. Returns its settings."""
    is_pdb = Path(args.file).suffix.lower() in _READERS
    for name in ("key", "parameters", "dyn", "cavity_term") if is_pdb else ("force_field",):
        if getattr(args, name):
            raise ValueError(f"--{name.replace('_', '-')} does not apply to {args.file}. Leave it out.")
    if args.ionic_strength and not args.solvate:
        raise ValueError("--ionic-strength needs --solvate.")
    if args.dyn and args.solvate:
        raise ValueError("--dyn goes on from a state, which --solvate would change. Give one of them.")
    model = None if is_pdb else tinker.load(args.file, args.key, args.parameters, args.dyn)
    wanted = {name: getattr(args, name) for name in _FIXED}
    wanted["files"] = _digest(model.files if model else [args.file, *filter(_is_file, args.force_field or ())])
    if folder.exists():
        return _require_same(folder, wanted | ({"interval": interval} if args.interval else {}))

    start = _from_pdb(args) if model is None else _from_tinker(args, model)
    if (args.pressure or args.solvate) and not start.system.usesPeriodicBoundaryConditions():
        raise ValueError(f"--pressure needs a box, but {args.file} has none. Add --solvate.")
    _require_bearable_step(start, args.timestep)
    settings = {"version": VERSION, **wanted, "interval": interval, "shape": start.model and start.model.cellShape}
    folder.parent.mkdir(parents=True, exist_ok=True)
    # The folder appears whole or not at all.
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (partial := Path(scratch, folder.name)).mkdir()
        _store(start, settings, partial)
        partial.rename(folder)
    return settings


def _is_file(path: str) -> bool:
    return Path(path).is_file()


def _digest(paths: Iterable[str | Path]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(Path(path).read_bytes()).digest() for path in paths)).hexdigest()


def _require_same(folder: Path, wanted: dict[str, Any]) -> dict[str, Any]:
    remedy = "Give another --output, or delete that run to start anew."
    try:
        stored = dict(json.loads((folder / "settings.json").read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError) as error:
        raise ValueError(f"{folder} is not the input of a run: {error}. {remedy}") from error
    if stored.get("version") != VERSION:
        raise ValueError(f"{folder} has the format version {stored.get('version')}, and not {VERSION}. {remedy}")
    for name, value in wanted.items():
        if stored.get(name) != value:
            flag = f"--{name.replace('_', '-')}"
            was = {"files": "other input files", "interval": f"another {flag}"}.get(name, f"{flag} {stored.get(name)}")
            raise ValueError(f"the run in {folder.parent} was begun with {was}. {remedy}")
    return stored


def _solvent(args: argparse.Namespace) -> dict[str, Any]:
    return {"padding": args.solvate * unit.nanometer, "ionicStrength": (args.ionic_strength or 0) * unit.molar}


def _with_masses(create: Callable[..., openmm.System], timestep: float) -> openmm.System:
    """Creates the System, with heavy hydrogens if the step needs them."""
    if timestep <= MAX_ORDINARY_TIMESTEP:
        system = create()
        if timestep <= _MAX_PENETRATION_TIMESTEP or not any(map(PenetrationForce.isinstance, system.getForces())):
            return system
    return create(hydrogenMass=HEAVY_HYDROGEN * unit.amu)


def _require_bearable_step(start: _Start, timestep: float) -> None:
    """Tries one step, because the equilibration's shorter ones would put off a refusal."""
    integrator = PolarLangevinIntegrator(0, 0, timestep * unit.femtoseconds)
    try:
        context = openmm.Context(start.system, integrator, openmm.Platform.getPlatformByName("CPU"))
        context.setPositions(start.positions)
        integrator.step(1)
    except openmm.OpenMMException as error:
        if "a step of" in str(error):  # Any other error may come from a clash, which relaxing will mend.
            raise


def _from_tinker(args: argparse.Namespace, model: tinker.Model) -> _Start:
    if model.dynamicsKeywords:
        warnings.warn(
            f"the key's {', '.join(model.dynamicsKeywords)} steer Tinker's own dynamics, and are not used. This is "
            "Langevin dynamics, with a barostat only after --pressure or --solvate.",
            stacklevel=1,
        )
    if not (args.dyn or args.solvate) and (restart := locating.find_beside(model.files[0], ".dyn")):
        warnings.warn(
            f"Tinker would go on from {restart}, which is not used. Name it with --dyn for that.", stacklevel=1
        )
    model = model.solvate(**_solvent(args)) if args.solvate else model
    system = _with_masses(functools.partial(model.createSystem, cavityTerm=args.cavity_term), args.timestep)
    return _Start(system, model.topology, model.positions, model)


def read_structure(path: str) -> Any:
    """Reads a PDB or PDBx/mmCIF file."""
    try:
        return _READERS.get(Path(path).suffix.lower(), app.PDBFile)(path)
    except (AttributeError, IndexError, KeyError, ValueError) as error:
        raise ValueError(f"{path} cannot be read as a structure: {error!r}. Check its ATOM records.") from error


def _from_pdb(args: argparse.Namespace) -> _Start:
    structure = read_structure(args.file)
    force_field = app.ForceField(*args.force_field or [FORCE_FIELD])
    modeller = app.Modeller(structure.topology, structure.positions)
    if args.solvate:
        modeller.addSolvent(Solute.of(createSystem(force_field, modeller.topology)), **_solvent(args))
    periodic = _PERIODIC if modeller.topology.getPeriodicBoxVectors() is not None else {}
    create = functools.partial(createSystem, force_field, modeller.topology, rigidWater=False, **periodic)
    return _Start(_with_masses(create, args.timestep), modeller.topology, modeller.positions)


def _store(start: _Start, settings: dict[str, Any], folder: Path) -> None:
    (folder / "system.xml").write_text(openmm.XmlSerializer.serialize(start.system), encoding="utf-8")
    with (folder / "start.pdb").open("w", encoding="utf-8") as file:
        app.PDBFile.writeFile(start.topology, start.positions, file)
    arrays = {"positions": start.positions, "velocities": start.model and start.model.velocities}
    for name, values in arrays.items():
        if values is not None:
            np.save(folder / f"{name}.npy", np.array(values.value_in_unit_system(unit.md_unit_system)))
    if start.model is not None:
        try:
            start.model.writeXyz(folder / "start.xyz")
        except tinker.TinkerFileError as error:
            warnings.warn(f"there will be no .arc file. {error}", stacklevel=1)
    (folder / "settings.json").write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")
