"""Hydration and binding free energies, each in one call."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import hashlib
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import numpy as np
from openmm import unit

from .._util.units import plain
from ..platforms import usable_devices
from ..supervisor.signals import collect as collect_signals
from ..tinker import Model
from . import analysis, boresch, schedules, solvation, store, workers
from .contexts import RESTRAINT_GROUP, Setup
from .coupling import to_indices
from .legs import LegSystem
from .options import Options, read_options
from .protocol import Protocol, to_positive
from .results import FreeEnergy
from .running import Runner, Sampling

#: Small Systems have up to so many workers of their own, beside those on the GPUs.
_SMALL_WORKERS = 4
#: By default so many windows share a GPU, unless they have more atoms than this together.
_MOST_TOGETHER, _ATOMS_TOGETHER = 8, 100_000


def hydration(
    model: Model, directory: str | os.PathLike[str], ligand: Iterable[Any] | None = None, **options: Any
) -> FreeEnergy | None:
    """Runs or resumes the calculation of a hydration free energy: from the gas to water, at the same concentration.

    The same call resumes it. A longer time, or more lambdas, add to what is there.

    Parameters
    ----------
    model
        From tinker.load(). Unless a liquid fills its box, it is solvated.
    directory
        Gets the samples, result.json and result.png.
    ligand
        Indices or Atoms of one molecule. By default it is the key's ligand, or else all but water and ions.
    options
        time (1 ns for each window), equilibration (50 ps), interval (1 ps), timestep (8 fs), temperature (298.15 K),
        pressure (1 bar), lambdas, annihilate, replicaExchange, solvate, padding (1.5 nm), ionicStrength,
        systemArguments, platform, workers, executor, windowsPerWorker, analyze and log. The guide to free energies
        explains them.

    Returns
    -------
    The result, with deltaG and error, or None with analyze=False.
    """
    protocol, chosen = read_options(model, ("solution", "gas"), options)
    atoms = model.ligand if ligand is None else to_indices(ligand, model.topology.getNumAtoms())
    if not atoms:
        raise ValueError("The model has only water and ions, so give the ligand's atoms.")
    alone, pose = _select_ligand(model, atoms), _digest_positions(model)
    if solvation.is_needed(model, chosen):
        model = solvation.solvate(solvation.without_box(model), chosen, neutralize=False)
    elif chosen.padding is not None or to_positive(chosen.ionicStrength, "ionicStrength", unit.molar, True):
        raise ValueError("padding and ionicStrength would have no effect, because the model is not solvated anew.")
    build = _builder(model, protocol, chosen)
    legs = [build("solution", model, atoms)]
    legs[0].states = schedules.decoupling(chosen.lambdas, legs[0].charge)
    # One atom alone has no energy.
    if len(atoms) > 1:
        legs.append(build("gas", alone, range(len(atoms))))
        legs[1].states = schedules.in_gas(legs[0].states, _annihilates(model, chosen))
    with _open(Path(directory), "hydration", legs, protocol, chosen, pose=pose) as calculation:
        calculation.sample(calculation.equilibrate())
    return analyze(directory) if chosen.analyze else None


def binding(
    model: Model,
    ligand: Iterable[Any],
    directory: str | os.PathLike[str],
    *,
    restraintStrength: float = 1.0,
    restraintLambdas: Iterable[float] | None = None,
    **options: Any,
) -> FreeEnergy | None:
    """Runs or resumes the calculation of a standard binding free energy, at 1 mol/l, by double decoupling.

    Parameters
    ----------
    model
        The complex, from tinker.load() or Model.combine(), with the ligand in its pose. Unless a liquid fills its
        box, it is solvated.
    ligand
        Indices or Atoms of one molecule.
    directory
        Gets the samples, result.json and result.png.
    restraintStrength
        Multiplies the force constants of the Boresch restraints, which are chosen from the equilibration.
    restraintLambdas
        The steps in which those are turned on, from 0 to 1.
    options
        As for hydration().
    """
    protocol, chosen = read_options(model, ("complex", "solution"), options)
    strength = to_positive(restraintStrength, "restraintStrength", unit.dimensionless)
    atoms = to_indices(ligand, model.topology.getNumAtoms())
    alone, pose = _select_ligand(model, atoms), _digest_positions(model)
    boresch.require_receptor(model.topology, atoms)
    if solvation.is_needed(model, chosen):
        model = solvation.solvate(solvation.without_box(model), chosen, neutralize=True)
        alone = solvation.without_box(alone)
    build, alone = _builder(model, protocol, chosen), solvation.solvate(alone, chosen, neutralize=False)
    legs = [build("complex", model, atoms), build("solution", alone, range(len(atoms)))]
    solvation.require_same_water(*legs)
    legs[1].states = schedules.decoupling(chosen.lambdas, legs[1].charge)
    legs[0].states = schedules.with_restraints(legs[1].states, restraintLambdas)
    fixed = {"pose": pose, "restraintStrength": strength}
    with _open(Path(directory), "binding", legs, protocol, chosen, **fixed) as calculation:
        equilibrations = calculation.equilibrate()
        path = calculation.directory / "complex" / analysis.RESTRAINTS_FILE
        if not path.exists():
            # The first half of the equilibration is too near the minimized structure.
            frames = [equilibrations[0].series(name)[protocol.discarded // 2 :] for name in ("positions", "boxes")]
            restraints = boresch.choose(model.topology, atoms, frames[0].astype(float), frames[1], strength)
            store.write_json(path, dataclasses.asdict(restraints))
        force = boresch.Restraints(**store.read_json(path)).create_force()
        force.setForceGroup(RESTRAINT_GROUP)
        legs[0].system.addForce(force)
        calculation.sample(equilibrations)
    return analyze(directory) if chosen.analyze else None


def analyze(directory: str | os.PathLike[str]) -> FreeEnergy:
    """Analyzes the samples that a calculation has so far. It may still be running, or have run on another machine."""
    return analysis.analyze_directory(Path(directory))


def _select_ligand(model: Model, atoms: Sequence[int]) -> Model:
    if (count := (alone := model.select(atoms)).getNumMolecules()) > 1:
        raise ValueError(f"The ligand has {count} molecules. Give the atoms of one.")
    return alone


def _digest_positions(model: Model) -> str:
    """Identifies the pose. This must come before solvating, since ions are placed at random."""
    return hashlib.sha256((np.round(plain(model.getPositions(asNumpy=True)), 6) + 0.0).tobytes()).hexdigest()


def _annihilates(model: Model, options: Options) -> bool:
    return model.annihilates if options.annihilate is None else options.annihilate


def _builder(model: Model, protocol: Protocol, options: Options) -> Callable[[str, Model, Sequence[int]], LegSystem]:
    annihilate, given = _annihilates(model, options), options.systemArguments or {}
    return functools.partial(LegSystem.build, annihilate=annihilate, protocol=protocol, given=given)


@dataclasses.dataclass(frozen=True)
class _Calculation:
    directory: Path
    legs: Sequence[LegSystem]
    protocol: Protocol
    options: Options
    runner: Runner
    #: The workers on this machine if they use CUDA, and otherwise 0.
    cuda_workers: int

    def _setup(self, leg: LegSystem) -> Setup:
        together = self.options.windowsPerWorker or 1
        if self.options.windowsPerWorker is None and self.cuda_workers and not leg.is_small:
            # Each window keeps a core busy, and each worker needs a group of windows.
            cores, windows = len(os.sched_getaffinity(0)), len(leg.states)
            limits = (cores // self.cuda_workers, math.ceil(windows / self.cuda_workers))
            together = max(1, min(_MOST_TOGETHER, _ATOMS_TOGETHER // leg.system.getNumParticles(), *limits))
        return leg.setup(self.protocol, self.options.platform, together)

    def equilibrate(self) -> list[store.Window]:
        """Relaxes and equilibrates each leg with the ligand coupled."""
        samplings = []
        for leg in self.legs:
            folder, setup = self.directory / leg.name, self._setup(leg)
            windows = [store.Window(folder / "equilibration", schedules.COUPLED)]
            name, start = f"{leg.name} equilibration", leg.keep_start(folder)
            samplings.append(Sampling(name, setup, windows, self.protocol.discarded, start, is_raw=True))
        self.runner.run(samplings)
        return [sampling.windows[0] for sampling in samplings]

    def sample(self, equilibrations: Sequence[store.Window]) -> None:
        """Each new window starts from the end of its leg's equilibration."""
        samplings = []
        for leg, equilibration in zip(self.legs, equilibrations, strict=True):
            windows = [store.Window(self.directory / leg.name / state.name, state) for state in leg.states]
            setup, start = self._setup(leg), store.last_frame(equilibration.paths[-1])
            samples = self.protocol.discarded + self.protocol.samples[leg.name]
            samplings.append(Sampling(leg.name, setup, windows, samples, start))
        self.runner.run(samplings)


@contextlib.contextmanager
def _open(
    directory: Path, kind: str, legs: Sequence[LegSystem], protocol: Protocol, options: Options, **more: Any
) -> Iterator[_Calculation]:
    settings = {"kind": kind, **protocol.fixed_settings(), **more, "charge": round(legs[0].charge, 4) + 0.0}
    settings["systems"] = {leg.name: leg.digest() for leg in legs}
    remarks = list(dict.fromkeys(remark for leg in legs for remark in leg.remarks))
    for remark in remarks:
        options.log(remark)
    if options.executor is not None:
        # Workers that were forked later would keep the lock and the signal handlers.
        options.executor.submit(int).result()
    with contextlib.ExitStack() as stack:
        large = small = options.executor
        cuda_workers = 0
        if large is None or small is None:
            platform, devices = usable_devices(options.platform)
            count = options.workers or len(devices)
            cuda_workers = count if platform.getName() == "CUDA" else 0
            large = small = stack.enter_context(workers.local_workers(count))
            if platform.getName() not in ("CPU", "Reference"):
                small = stack.enter_context(workers.local_workers(min(_SMALL_WORKERS, len(os.sched_getaffinity(0)))))
            options.log(f"Running on {platform.getName()}, with {count} worker{'s' * (count > 1)}, in {directory}")

        def executor_for(setup: Setup) -> Executor:
            return small if setup.is_small else large

        stack.enter_context(store.take(directory, settings))
        store.write_json(directory / store.REMARKS, {"remarks": remarks})
        store.write_json(directory / store.PLAN, {leg.name: leg.states for leg in legs})
        runner = Runner(protocol, executor_for, stack.enter_context(collect_signals()), options.log)
        yield _Calculation(directory, legs, protocol, options, runner, cuda_workers)
