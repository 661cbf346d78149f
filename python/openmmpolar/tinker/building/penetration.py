"""Gives a PenetrationForce what HIPPO and AMOEBA+ add to the multipoles."""

from __future__ import annotations

from ..._core.bindings import PenetrationForce as Force
from ..._util import graph
from ..assignment.multipoles import UNDAMPED, read_thole_pairs
from ..contents import Contents
from .boundary import Boundary, read_dispersion_mesh

_OVERLAPS = {"s2u": Force.MeanSlaterOverlap, "s2": Force.SlaterOverlap, "g": Force.GaussianOverlap}
#: The force takes a cutoff of so many nm for none.
_UNLIMITED = 1e3
#: The places of a cloud's numbers among the parameters of a particle.
_PENETRATION, _OVERLAP = slice(3, 5), slice(5, 11)


def add_electrostatics(force: Force, contents: Contents, is_polarizable: bool) -> None:
    """The force has its multipoles already."""
    parameters, choices, scale = contents.parameters, contents.settings.choices, contents.moment_scale
    is_thole_damped = any(site.direct_thole for site in parameters.polarizabilities)
    _refuse_variants(contents, is_thole_damped)
    penetrates = any(cloud.penetration[1] for cloud in parameters.clouds)
    form = Force.Gordon1 if choices["penetration"] == "gordon1" else Force.Gordon2
    force.setPenetrationType(form if penetrates else Force.NoPenetration)
    force.setPolarizationDamping(Force.TholeDamping if is_thole_damped else Force.PenetrationDamping)
    force.setExchangeOverlap(_OVERLAPS[choices["exchange-polar"]])
    for atom, (cloud, site) in enumerate(zip(parameters.clouds, parameters.polarizabilities, strict=True)):
        _set_numbers(force, atom, _PENETRATION, (scale * cloud.penetration[0], cloud.penetration[1]))
        thole = (site.thole, site.direct_thole or UNDAMPED, site.damping) if is_thole_damped else (0.0, 0.0, 0.0)
        force.setTholeDamping(atom, *thole)
        if is_polarizable:
            spring, prefactor, exponent, flag = cloud.exchange
            force.setExchangePolarization(atom, spring, prefactor, exponent, bool(flag))
    for atoms, row in parameters.flux:
        if len(atoms) == 2:
            force.addBondFlux(atoms[0], atoms[1], row[0], scale * row[1])
        else:
            force.addAngleFlux(*atoms, *row[:3], *(scale * flux for flux in row[3:]))
    for (first, second), factors in _find_exceptions(contents, is_thole_damped).items():
        force.addException(first, second, *factors)  # type: ignore[arg-type]


def add_overlap_terms(force: Force, contents: Contents, boundary: Boundary) -> None:
    """Adds repulsion, dispersion and charge transfer. The repulsion must not feel the scale of the moments."""
    settings, scale = contents.settings, contents.moment_scale
    for atom, cloud in enumerate(contents.parameters.clouds):
        (amplitude, damping), (size, charge, exponent) = cloud.transfer, cloud.repulsion
        numbers = (scale**2 * amplitude, damping, cloud.dispersion[0], size / scale, charge * scale, exponent)
        _set_numbers(force, atom, _OVERLAP, numbers)
        force.setDispersionExponent(atom, cloud.dispersion[1])
    is_combined = settings.choices["chargetransfer"] == "combined"
    force.setChargeTransferRule(Force.CombinedTransfer if is_combined else Force.SeparateTransfer)
    for term, (cutoff, taper) in enumerate(boundary.ranges):
        force.setTermCutoff(term, min(cutoff, _UNLIMITED), min(taper, cutoff, _UNLIMITED))
    force.setDispersionMethod(Force.SwitchedDispersion)
    if not any(cloud.dispersion[0] for cloud in contents.parameters.clouds):
        return
    if boundary.has_dispersion_mesh:
        assert boundary.box is not None
        alpha, grid = read_dispersion_mesh(settings, boundary.box, boundary.ranges[Force.Dispersion][0])
        force.setDispersionMethod(Force.TinkerDispersionMesh)
        force.setDPMEParameters(alpha, *grid)
        force.setScaleDistantPairs(False)
    elif contents.box is None and (line := settings.last("dewald")):
        raise line.error("dewald without a box is not supported. Give a-axis, solvate the model, or remove dewald.")
    elif boundary.box is not None and (line := settings.last("disp-correction")):
        raise line.error("disp-correction is not supported. Use dewald, which sums all of the dispersion.")


def _set_numbers(force: Force, atom: int, places: slice, numbers: tuple[float, ...]) -> None:
    row = force.getParticleParameters(atom)
    row[places] = numbers
    force.setParticleParameters(atom, *row)


def _refuse_variants(contents: Contents, is_thole_damped: bool) -> None:
    settings, types = contents.settings, set(contents.structure.types)
    if contents.ligand and settings.numbers["ele-lambda"] != 1 and (line := settings.last("ele-lambda")):
        raise line.error("ele-lambda does not serve HIPPO and AMOEBA+ yet. Remove the line.")
    has_dispersion = any(cloud.dispersion[0] or cloud.repulsion[0] for cloud in contents.parameters.clouds)
    if (
        contents.ligand
        and has_dispersion
        and settings.numbers["vdw-lambda"] != 1
        and (line := settings.last("vdw-lambda"))
    ):
        raise line.error("vdw-lambda does not serve HIPPO yet. Remove the line.")
    if contents.parameters.flux and (line := settings.last("external-field")):
        raise line.error(
            "external-field does not serve a model with charge flux yet. Add chgflxterm none, or remove it."
        )
    for first, second, _ in read_thole_pairs(contents.records, types) if is_thole_damped else ():
        raise contents.records.tables["polpair"][first, second].line.error(
            "polpair does not serve AMOEBA+ yet. Remove the record to use the two atoms' own damping."
        )


def _find_exceptions(contents: Contents, is_thole_damped: bool) -> dict[tuple[int, int], list[float]]:
    """The factors of each scaled pair, in the order of addException."""
    numbers, groups, neighbors = contents.settings.numbers, contents.parameters.groups, contents.structure.neighbors
    pairs = {}
    for atom in range(len(groups)):
        for n, shell in enumerate(graph.shells(neighbors, atom, 4), 2):
            for other in (other for other in shell if atom < other):
                polar = numbers[f"polar-1{n}-intra" if groups[atom] == groups[other] else f"polar-1{n}-scale"]
                mpole, induce, disp, rep = (
                    numbers[f"{term}-1{n}-scale"] for term in ("mpole", "induce", "disp", "rep")
                )
                pairs[atom, other] = [mpole, polar, 1.0 if is_thole_damped else induce, disp, rep, mpole]
    mutual = [numbers[f"mutual-1{n}-scale"] for n in (1, 2, 3, 4)]
    for shells in graph.group_shells(neighbors, groups) if is_thole_damped else ():
        for shell, factor in zip(shells, mutual, strict=True):
            for pair in ((atom, other) for atom in shells[0] for other in shell if atom < other) if factor != 1 else ():
                pairs.setdefault(pair, [1.0] * 6)[2] = factor
    return {pair: factors for pair, factors in pairs.items() if factors != [1.0] * 6}
