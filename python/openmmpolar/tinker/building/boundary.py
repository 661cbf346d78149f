"""Cutoffs, tapers and Ewald's parameters, with Tinker's defaults."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np
from openmm import app

from ..._util.arrays import Array
from ..contents import Contents
from ..files.cells import Cell
from ..files.settings import Settings
from ..files.text import Line, to_integers
from ..units import ANGSTROM
from .options import Options

#: These are Tinker's cutoffs in a box, in Å.
_CUTOFFS = {"vdw-cutoff": 9.0, "mpole-cutoff": 9.0, "ewald-cutoff": 7.0, "disp-cutoff": 9.0, "dewald-cutoff": 7.0}
#: These hold without a box too.
_SHORT_CUTOFFS = {"repuls-cutoff": 6.0, "chgtrn-cutoff": 6.0}
#: Without a box, a cutoff of so many Å or more is none.
_INFINITE = 1e6
_TAPER = 0.9

#: Ewald's alpha makes erfc(alpha r) / r this small at the cutoff, per Å.
_EWALD_PRECISION = 1e-8
_POINTS_PER_ANGSTROM, _FEWEST_POINTS, _MOST_POINTS = 1.2, 16, 4096
_DISPERSION_POINTS_PER_ANGSTROM = 0.8
_SPLINE_ORDER, _DISPERSION_SPLINE_ORDER = 5, 4
_SHORTEST_EWALD_EDGE = 6.0  # Å


@dataclass(frozen=True)
class Boundary:
    """Lengths are in nm, and a cutoff of infinity is none."""

    #: The box vectors as rows, if the forces are periodic.
    box: Array | None
    uses_ewald: bool
    multipole_cutoff: float
    vdw_cutoff: float
    taper_start: float
    has_dispersion_mesh: bool
    #: The cutoff and the start of the taper for repulsion, dispersion and charge transfer.
    ranges: tuple[tuple[float, float], ...]

    @classmethod
    def read(cls, contents: Contents, options: Options, box: Array | None) -> Boundary:
        """Reads the key's boundary and cutoffs, which the caller's arguments override."""
        settings = contents.settings
        method, ewald = options.nonbondedMethod, settings.last("ewald")
        if method in (app.PME, app.CutoffPeriodic) and box is None:
            raise ValueError(f"createSystem: {method} needs a box. Solvate the model, or give a-axis in the key.")
        if method is None and ewald and box is None and settings.terms & {"multipole", "polarize"}:
            raise ewald.error("ewald without a box is not supported. Give a-axis, solvate the model, or remove ewald.")
        box = None if method in (app.NoCutoff, app.CutoffNonPeriodic) else box
        uses_ewald = box is not None and (method is app.PME or (method is None and ewald is not None))
        cutoffs = _read_cutoffs(settings, is_bounded=box is not None or method is app.CutoffNonPeriodic)
        if method is app.NoCutoff:
            options.refuse("nonbondedCutoff vdwCutoff", "the method is NoCutoff")
            cutoffs |= dict.fromkeys(_CUTOFFS, math.inf)
        multipoles = options.nonbondedCutoff or cutoffs["ewald-cutoff" if uses_ewald else "mpole-cutoff"]
        vdw = options.vdwCutoff or options.nonbondedCutoff or cutoffs["vdw-cutoff"]
        if not uses_ewald:
            options.refuse("ewaldErrorTolerance aEwald pmeGridDimensions", "the multipoles have no Ewald sum")
        has_mesh = box is not None and method is not app.CutoffPeriodic and settings.last("dewald") is not None
        dispersion = (
            options.vdwCutoff or options.nonbondedCutoff or cutoffs["dewald-cutoff" if has_mesh else "disp-cutoff"]
        )
        _check_ranges(contents, options, vdw, dispersion, has_mesh)
        repulsion, transfer = cutoffs["repuls-cutoff"], cutoffs["chgtrn-cutoff"]
        ranges = (
            (repulsion, _read_taper(settings, "repuls", repulsion)),
            (dispersion, options.switchDistance or _read_taper(settings, "disp", dispersion)),
            (transfer, _read_taper(settings, "chgtrn", transfer)),
        )
        taper = options.switchDistance or _read_taper(settings, "vdw", vdw)
        return cls(box, uses_ewald, multipoles, vdw, taper, has_mesh, ranges)


def _check_ranges(contents: Contents, options: Options, vdw: float, dispersion: float, has_mesh: bool) -> None:
    """Refuses a cutoff or a switch that no term of this model takes."""
    terms, parameters = contents.settings.terms, contents.parameters
    has_vdw = "vdw" in terms and not parameters.lacks_vdw
    has_dispersion = any(cloud.dispersion[0] for cloud in parameters.clouds)
    others = ", and only the key sets the ranges of repulsion and charge transfer" if parameters.clouds else ""
    if not (has_vdw or has_dispersion):
        options.refuse("vdwCutoff", f"there is no van der Waals or dispersion term{others}")
    if not terms & {"multipole", "polarize"} and (options.vdwCutoff or not (has_vdw or has_dispersion)):
        options.refuse("nonbondedCutoff", f"the key turns the multipoles off{others}")
    switched = [vdw] * has_vdw + [dispersion] * (has_dispersion and not has_mesh)
    if (cutoff := min(switched, default=math.inf)) == math.inf:
        options.refuse("switchDistance", f"no van der Waals or dispersion term ends at a cutoff{others}")
    if (options.switchDistance or 0) > cutoff:
        raise ValueError(f"createSystem: switchDistance lies beyond the cutoff of {cutoff:g} nm. Give a shorter one.")


def _positive(line: Line) -> float:
    if (value := line.numbers("a number", 1)[0]) <= 0:
        raise line.error(f"{line.keyword} is {value:g}. Give a positive number.")
    return value


def _read_cutoffs(settings: Settings, is_bounded: bool) -> dict[str, float]:
    cutoffs = {name: value if is_bounded else math.inf for name, value in _CUTOFFS.items()} | _SHORT_CUTOFFS
    for line in settings.all("cutoff", *cutoffs):
        cutoffs.update(dict.fromkeys(cutoffs if line.keyword == "cutoff" else [line.keyword], _positive(line)))
    return {name: value * ANGSTROM if is_bounded or value < _INFINITE else math.inf for name, value in cutoffs.items()}


def _read_taper(settings: Settings, term: str, cutoff: float) -> float:
    """A taper below 1 is a fraction of the cutoff, and any other is a distance."""
    taper = [_TAPER, *map(_positive, settings.all("taper", f"{term}-taper"))][-1]
    return cutoff if settings.last("truncate") else min(cutoff, taper * (cutoff if taper < 1 else ANGSTROM))


def read_ewald(contents: Contents, options: Options, boundary: Boundary) -> tuple[float, tuple[int, ...]] | None:
    """Alpha in 1/nm and the grid, or None if they are to follow from the caller's error tolerance."""
    settings, cell = contents.settings, contents.structure.cell
    assert boundary.box is not None and cell is not None
    _refuse_ewald_variants(settings)
    _warn_of_another_mesh(settings, cell)
    if options.ewaldErrorTolerance is not None:
        options.refuse("aEwald pmeGridDimensions", "ewaldErrorTolerance chooses both alpha and the grid")
        return None
    grid = options.pmeGridDimensions or _read_grid(settings.last("pme-grid"), boundary.box, _POINTS_PER_ANGSTROM)
    return options.aEwald or _read_alpha(settings, boundary.multipole_cutoff / ANGSTROM) / ANGSTROM, grid


def read_dispersion_mesh(settings: Settings, box: Array, cutoff: float) -> tuple[float, tuple[int, ...]]:
    """Alpha in 1/nm and the grid, for a cutoff in nm."""
    if (line := settings.last("dpme-order")) and _positive(line) != _DISPERSION_SPLINE_ORDER:
        raise line.error(
            f"this dpme-order is not supported: the plugin's is {_DISPERSION_SPLINE_ORDER}. Remove the line."
        )
    grid = _read_grid(settings.last("dpme-grid"), box, _DISPERSION_POINTS_PER_ANGSTROM)
    if line := settings.last("dewald-alpha"):
        return _positive(line) / ANGSTROM, grid
    # The key's grid suits the key's cutoff. A shorter one from the caller raises alpha, and the grid must keep up.
    alpha = _usual_alpha(cutoff / ANGSTROM)
    growth = alpha / _usual_alpha(_read_cutoffs(settings, is_bounded=True)["dewald-cutoff"] / ANGSTROM)
    return alpha / ANGSTROM, tuple(_round_grid(math.ceil(growth * size)) for size in grid) if growth > 1 else grid


def _read_grid(line: Line | None, box: Array, points_per_angstrom: float) -> tuple[int, ...]:
    if line is None:
        edges = np.linalg.norm(box, axis=1) / ANGSTROM
        return tuple(_round_grid(math.ceil(points_per_angstrom * edge - 1e-8)) for edge in edges)
    sizes = to_integers(line.numbers("one size or three", 1), line)
    if not all(0 <= size <= _MOST_POINTS for size in sizes) or sizes[0] == 0:
        raise line.error(f"{line.keyword} is {' '.join(map(str, sizes))}. Give sizes from 1 to {_MOST_POINTS}.")
    return tuple(_round_grid(size or sizes[0]) for size in (*sizes, 0, 0)[:3])


def _refuse_ewald_variants(settings: Settings) -> None:
    if line := settings.last("ewald-boundary"):
        raise line.error("ewald-boundary is not supported: the plugin's boundary is conducting. Remove the line.")
    for line in filter(None, map(settings.last, ("pme-order", "ppme-order"))):
        if _positive(line) != _SPLINE_ORDER:
            raise line.error(f"this {line.keyword} is not supported: the plugin's is {_SPLINE_ORDER}. Remove the line.")


def _warn_of_another_mesh(settings: Settings, cell: Cell) -> None:
    if min(cell.edges) < _SHORTEST_EWALD_EDGE:
        cause = "chooses other Ewald parameters for an edge below 6 Å"
    elif not cell.has_tinkers_mesh:
        cause = f"lays Ewald's mesh along other vectors than OpenMM can in this {cell.shape or 'skewed cell'}"
    else:
        return
    if line := settings.last("ewald"):
        line.warn(f"Tinker {cause}, so its energy differs within the error of the mesh. A finer pme-grid lessens that.")


def _usual_alpha(cutoff: float) -> float:
    """Tinker's default alpha in 1/Å, for a cutoff in Å."""
    low, high = 0.0, 100 / cutoff
    for _ in range(64):
        middle = (low + high) / 2
        low, high = (middle, high) if math.erfc(middle * cutoff) / cutoff >= _EWALD_PRECISION else (low, middle)
    return low


def _read_alpha(settings: Settings, cutoff: float) -> float:
    """Alpha in 1/Å. Tinker has one for the permanent moments and one for polarization, and the plugin one for both."""
    keywords = {"multipole": "ewald-alpha", "polarize": "pewald-alpha"}
    lines = [settings.last(keyword) for term, keyword in keywords.items() if term in settings.terms]
    alphas = [_positive(line) if line else _usual_alpha(cutoff) for line in lines]
    if not math.isclose(alphas[0], alphas[-1], rel_tol=1e-4):
        raise next(filter(None, lines)).error(
            f"ewald-alpha is {alphas[0]:.5g} and pewald-alpha {alphas[1]:.5g}, but the plugin has one alpha for the "
            "multipoles and for polarization. Give both keywords the same value, or remove them."
        )
    return alphas[0]


def _round_grid(size: int) -> int:
    """The next even size without a prime factor above 5."""
    # A number has no such factor if it divides a high power of 30.
    return next(n for n in itertools.count(max(size, _FEWEST_POINTS)) if n % 2 == 0 and 30**32 % n == 0)
