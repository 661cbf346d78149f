"""Turns a calculation's samples into its result, its plot and its tables."""

from __future__ import annotations

import dataclasses
import importlib.util
import io
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from .._util.arrays import Array
from .._util.files import write_atomically
from .._util.units import GAS_CONSTANT
from ..supervisor import SupervisorError
from . import store
from .boresch import Restraints
from .results import Estimate, FreeEnergy, FreeEnergyWarning, Leg
from .schedules import State

RESTRAINTS_FILE = "restraints.json"
#: Below these, MBAR's error cannot be trusted (Klimovich et al. 2015).
MIN_OVERLAP, MIN_INDEPENDENT_SAMPLES = 0.03, 10
#: Each leg's free energy is that of decoupling, and counts with this sign.
_SIGNS = {"hydration": {"solution": -1, "gas": 1}, "binding": {"complex": -1, "solution": 1}}
#: GROMACS has these names for the three lambdas.
_COLUMNS = ("coul-lambda", "vdw-lambda", "restraint-lambda")


def require_libraries() -> None:
    """Raises before any sampling if the analysis could not follow."""
    if missing := [name for name in ("pymbar", "scipy", "matplotlib") if importlib.util.find_spec(name) is None]:
        raise ImportError(
            f"The analysis needs {', '.join(missing)}. Run: pip install 'openmm-polar[alchemy]'. Or only sample, with "
            "analyze=False or --no-analysis."
        )


def analyze_directory(directory: Path) -> FreeEnergy:
    """Uses the windows of the last call, and all samples that they have."""
    require_libraries()
    from . import estimators

    settings, plan = store.read_settings(directory), store.read_json(directory / store.PLAN)
    thermal_energy, kind = GAS_CONSTANT * settings["temperature"], settings["kind"]
    discarded, legs = round(settings["equilibration"] / settings["interval"]), {}
    for name, rows in plan.items():
        states = [State(*row) for row in rows]
        derivatives, energies = zip(
            *(_read_window(directory / name, state, states, discarded) for state in states), strict=True
        )
        legs[name] = estimators.analyze_leg(states, derivatives, energies, thermal_energy)
        times = settings["interval"] * (discarded + 1 + np.arange(max(map(len, energies))))
        _write_tables(directory / name / "tables", states, derivatives, energies, times, settings["temperature"])
    confinement = 0.0
    if kind == "binding":
        confinement = Restraints(**store.read_json(directory / "complex" / RESTRAINTS_FILE)).confinement(thermal_energy)
    mbar, integration = (
        sum((getattr(leg, method) * _SIGNS[kind][name] for name, leg in legs.items()), Estimate(confinement, 0.0))
        for method in ("mbar", "integration")
    )
    doubts = store.read_json(directory / store.REMARKS)["remarks"]
    doubts += [*_describe_charge(settings["charge"], kind), *(text for item in legs.items() for text in _doubts(*item))]
    result = FreeEnergy(kind, mbar, integration, legs, confinement, doubts)
    store.write_json(directory / "result.json", {"version": store.VERSION, **dataclasses.asdict(result)})
    _plot(result, directory / "result.png")
    for doubt in doubts:
        warnings.warn(doubt, FreeEnergyWarning, stacklevel=3)
    return result


def _read_window(folder: Path, state: State, states: Sequence[State], discarded: int) -> tuple[Array, Array]:
    window = store.Window(folder / state.name, state)
    stretches = [store.energies_in(path, states) for path in window.paths]
    if window.samples < discarded + 4 or any(stretch is None for stretch in stretches):
        raise SupervisorError(f"{window.folder} has too few samples to analyze. Let the calculation go on.")
    return window.series("derivatives")[discarded:], np.concatenate(stretches)[discarded:]


def _describe_charge(charge: float, kind: str) -> Iterator[str]:
    if abs(charge) > 0.01:
        yield (
            f"The ligand has a charge of {charge:+.2f} e, and nothing is corrected for it. The result is that in these "
            "boxes, with Ewald's neutralizing background. It lacks the terms for their finite size, "
            + (
                "and the potential across water's surface. Both are explained in the guide to free energies."
                if kind == "hydration"
                else "which differ between the two legs. The guide to free energies explains them."
            )
        )


def _doubts(name: str, leg: Leg) -> Iterator[str]:
    for n, (first, second) in enumerate(zip(leg.states, leg.states[1:], strict=False)):
        overlap, own = min(leg.overlap[n][n + 1], leg.overlap[n + 1][n]), max(leg.overlap[k][k] for k in (n, n + 1))
        # Among many windows that are nearly alike, all elements are small, the diagonal's too.
        if overlap < min(MIN_OVERLAP, own / 4):
            yield f"In the {name} leg, windows {first} and {second} overlap by only {overlap:.3f}. Add one between."
    if min(leg.independentSamples) < MIN_INDEPENDENT_SAMPLES:
        yield f"In the {name} leg, a window has only {min(leg.independentSamples)} independent samples. Raise the time."
    if leg.halves[0].differs_from(leg.halves[1]):
        halves = " and ".join(f"{half.value:.2f} +- {half.error:.2f}" for half in leg.halves)
        yield f"In the {name} leg, the two halves of the run disagree: {halves} kJ/mol. Raise the time."
    if leg.mbar.differs_from(leg.integration):
        yield f"In the {name} leg, integration and MBAR disagree. Add windows where the derivative changes quickly."


def _write_tables(
    folder: Path,
    states: Sequence[State],
    derivatives: Sequence[Array],
    energies: Sequence[Array],
    times: Array,
    temperature: float,
) -> None:
    """One file for each window, in the layout of GROMACS's dhdl.xvg, which alchemlyb reads."""
    for old in folder.glob("dhdl-*.xvg"):
        old.unlink()
    count = 3 if any(state.restraints for state in states) else 2
    names = _COLUMNS[:count]
    # alchemlyb sorts the states. With 1 - lambda_restraints, that gives the order of the path.
    states, signs = [State(e, s, round(1 - r, 6)) for e, s, r in states], [1, 1, -1][:count]
    labels = ["(" + ", ".join(f"{value:.6f}" for value in state[:count]) + ")" for state in states]
    for index, state in enumerate(states):
        legends = [
            *(rf"dH/d\xl\f{{}} {name} = {value:.6f}" for name, value in zip(names, state, strict=False)),
            *(rf"\xD\f{{}}H \xl\f{{}} to {label}" for label in labels),
        ]
        header = [
            rf'@ subtitle "T = {temperature:g} (K) \xl\f{{}} state {index}: ({", ".join(names)}) = {labels[index]}"',
            '@    xaxis  label "Time (ps)"',
            *(f'@ s{n} legend "{legend}"' for n, legend in enumerate(legends)),
        ]
        gaps = np.minimum(energies[index] - energies[index][:, [index]], 1e30)
        table = np.column_stack([times[: len(gaps)], derivatives[index][:, :count] * signs, gaps])
        np.savetxt(text := io.StringIO(), table, "%.10g", header="\n".join(header), comments="")
        store.write_text(folder / f"dhdl-{index:03d}.xvg", text.getvalue())


def _plot(result: FreeEnergy, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 4 * len(result.legs)), layout="constrained")
    figure.suptitle(f"{result.kind.capitalize()}: {result.mbar.value:.2f} ± {result.mbar.error:.2f} kJ/mol")
    for (left, right), (name, leg) in zip(
        figure.subplots(len(result.legs), 2, squeeze=False), result.legs.items(), strict=True
    ):
        figure.colorbar(left.imshow(leg.overlap, vmin=0, cmap="Blues"), ax=left)
        left.set(title=f"{name}: overlap, least {leg.leastOverlap:.3f}", xlabel="Window", ylabel="Window")
        shares = np.arange(1, len(leg.forward) + 1) / len(leg.forward)
        for label, estimates in (("From the start", leg.forward), ("From the end", leg.backward)):
            errors = [estimate.error if np.isfinite(estimate.error) else np.nan for estimate in estimates]
            right.errorbar(
                shares, [estimate.value for estimate in estimates], errors, marker="o", capsize=3, label=label
            )
        right.set(title=f"{name}: convergence", xlabel="Share of the samples", ylabel="Decoupling, kJ/mol")
        right.legend()
    with write_atomically(path) as file:
        figure.savefig(file, format="png")
