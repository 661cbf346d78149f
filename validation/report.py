"""Writes the results as Markdown tables and a plot."""

import math
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from openmmpolar.check import TOLERANCES
from openmmpolar.platforms import precisions_of

from . import agreement, analysis, files, water
from .analysis import Liquid
from .estimates import Comparison
from .files import Record, ValidationError

PLOT_FILE = "validation-rdf.png"
_NAMES = {"plugin": "Plugin", "stock": "Stock"}


def write(directory: Path, discard: float, page: Path | None) -> bool:
    """Prints the tables, and tells whether every comparison passed.

    The plot goes into the directory. With a page, it goes beside that, and the tables go between the page's marks.
    """
    liquid = analysis.analyze(directory, discard)
    drifts = [files.load(path) for path in sorted(directory.glob("drift-*.json"))]
    if not drifts:
        raise ValidationError(f"{directory} has no drift-*.json; run the command drift")
    results = files.load(directory / agreement.FILE)["results"]
    sections = {"liquid": _liquid(liquid), "drift": _drift(drifts), "agreement": _agreement(results)}
    print("\n\n".join(sections.values()))
    if page is not None:
        page.write_text(fill(page.read_text(encoding="utf-8"), sections), encoding="utf-8")
    _plot(liquid, (directory if page is None else page.parent) / PLOT_FILE)
    comparisons = [liquid.density, liquid.vaporization, liquid.dipole, *liquid.rdf.values()]
    return _verdict(comparisons) == "agree" and all(map(agreement.passes, results))


def fill(page: str, sections: dict[str, str]) -> str:
    """Replaces what stands between `<!-- NAME -->` and `<!-- /NAME -->`."""
    for name, text in sections.items():
        match = re.search(f"<!-- {name} -->(.*)<!-- /{name} -->", page, re.DOTALL)
        if match is None:
            raise ValidationError(f"the page lacks the marks <!-- {name} --> and <!-- /{name} -->")
        page = f"{page[: match.start(1)]}\n{text}\n\n{page[match.end(1) :]}"
    return page


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def _number(value: float, error: float, digits: int) -> str:
    return f"{value:.{digits}f} ± {error:.{digits}f}".replace("-", "\N{MINUS SIGN}")


def _verdict(comparisons: Iterable[Comparison]) -> str:
    verdicts = {comparison.verdict for comparison in comparisons}
    return next(verdict for verdict in ("differ", "too short", "agree") if verdict in verdicts)


def _target(record: Record) -> str:
    platform = record["platform"]
    return f"{platform}, {record['precision']}" if len(precisions_of(platform)) > 1 else platform


def _row(label: str, comparison: Comparison, digits: int, common_error: float = 0.0) -> list[str]:
    sides = comparison.first, comparison.second
    return [
        label,
        *(_number(side.mean, math.hypot(side.error, common_error), digits) for side in sides),
        _number(comparison.difference, comparison.error, digits),
        f"{comparison.limit:.{digits}f}",
        ", ".join(f"{side.samples:.0f}" for side in sides),
        comparison.verdict,
    ]


def _liquid(liquid: Liquid) -> str:
    rdf = liquid.rdf
    peak = max(rdf, key=lambda r: rdf[r].first.mean + rdf[r].second.mean)
    worst = max(rdf, key=lambda r: abs(rdf[r].difference) / rdf[r].limit if rdf[r].limit else math.inf)
    rows = [
        _row("Density, g/cm³", liquid.density, 4),
        _row("Heat of vaporization, kJ/mol", liquid.vaporization, 3, liquid.gas.error),
        _row("Molecular dipole, D", liquid.dipole, 4),
        _row(f"g(r) at its peak, {peak:.4f} nm", rdf[peak], 4),
        [*_row(f"g(r) in the worst of {len(rdf)} bins, {worst:.4f} nm", rdf[worst], 4)[:-1], _verdict(rdf.values())],
    ]
    header = ["Property", "Plugin", "Stock", "Difference", "Limit", "Independent samples", "Verdict"]
    return f"{_table(header, rows)}\n\n{_runs(liquid)}\n\n![O-O radial distribution]({PLOT_FILE})"


def _runs(liquid: Liquid) -> str:
    rows = [
        [
            _NAMES.get(name, "Gas"),
            f"{run['molecules']:,}",
            f"{run['discard']:g} + {run['picoseconds']:g}",
            _target(run) + (f", {run['device']}" if run["device"] else ""),
            run["versions"]["openmm"],
        ]
        for name, run in liquid.runs.items()
    ]
    table = _table(["Run", "Molecules", "ps discarded + used", "Platform", "OpenMM"], rows)
    return f"{table}\n\nAn isolated molecule has U = {_number(liquid.gas.mean, liquid.gas.error, 3)} kJ/mol."


def _drift(drifts: Sequence[Record]) -> str:
    rows = [
        [
            _NAMES[drift["engine"]],
            _target(drift),
            f"{drift['atoms']:,}",
            f"{drift['ps']:g}",
            _number(drift["kt_per_ns_per_dof"], drift["uncertainty"], 4),
        ]
        for drift in drifts
    ]
    return _table(["Forces", "Platform", "Atoms", "ps", "Drift, kT per ns and degree of freedom"], rows)


def _agreement(results: Sequence[Record]) -> str:
    rows = []
    for target in dict.fromkeys(map(_target, results)):
        own = [result for result in results if _target(result) == target]
        errors = [[result.get("errors", {}).get(key, np.nan) for key in agreement.QUANTITIES] for result in own]
        numbers = [f"{error:.1e}" for error in np.max(errors, axis=0)]
        verdict = "ok" if all(map(agreement.passes, own)) else "FAILED"
        rows.append([target, *numbers, f"{TOLERANCES[own[0]['precision']]:.0e}", verdict])
    header = ["Platform", "Multipole energy", "Multipole forces", "Induced dipoles", "vdW energy", "vdW forces"]
    structures = dict.fromkeys(f"`{result['structure']}` ({result['atoms']:,} atoms)" for result in results)
    devices = sorted({result.get("device", "") for result in results} - {""})
    notes = f"Structures: {', '.join(structures)}." + (f" Device: {', '.join(devices)}." if devices else "")
    return f"{_table([*header, 'Limit', 'Verdict'], rows)}\n\n{notes}"


def _plot(liquid: Liquid, path: Path) -> None:
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    above, below = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    for engine, style in zip(water.ENGINES, ("-", "k:"), strict=True):
        run = liquid.runs[engine]
        above.plot((run["edges"][1:] + run["edges"][:-1]) / 2, run["rdf"].mean(axis=0), style, label=_NAMES[engine])
    above.set_ylabel("O-O g(r)")
    above.legend()
    radii = list(liquid.rdf)
    differences, errors, limits = np.array([(c.difference, c.error, c.limit) for c in liquid.rdf.values()]).T
    below.fill_between(radii, -limits, limits, color="0.88", label="Limit")
    below.errorbar(radii, differences, errors, fmt=".", markersize=3, linewidth=0.7, label="± standard error")
    below.set(xlabel="r (nm)", ylabel="Plugin - stock")
    below.legend(ncols=2, fontsize="small")
    figure.savefig(path, dpi=100)
