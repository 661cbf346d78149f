"""Assigns what HIPPO and AMOEBA+ add to AMOEBA's parameters, by Tinker's rules."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Mapping

from ..._util import graph
from ..files.records import Record
from ..units import ANGSTROM, COULOMB, KCAL
from .atoms import TypedAtoms
from .parameters import Atoms, Cloud, Parameters, Term

Row = tuple[float, ...]
#: Tinker reads a charge transfer's exponent of 0 as this, in 1/nm, which turns the term off.
_NO_TRANSFER = 1e4
#: PenetrationForce has OpenMM's squared overlap, which is 64 times Tinker's.
_PAULI_K_PER_SIZE = math.sqrt(KCAL * ANGSTROM) / 8


def _read(record: Record, fields: str, count: int, exponent: int, needs_exponent: bool = True) -> list[float]:
    """The values, of which the exponent is in 1/nm."""
    values = record.values(fields, count, count)
    if values[exponent] < 0 or (values[exponent] == 0 and values[0] != 0 and needs_exponent):
        raise record.line.error(f"the exponent is {values[exponent]:g}. Give {fields}, with a positive exponent.")
    values[exponent] /= ANGSTROM
    return values


def _read_penetration(record: Record) -> Row:
    core, exponent = _read(record, "a core charge and an exponent", 2, 1, needs_exponent=False)
    return abs(core), exponent


def _read_repulsion(record: Record) -> Row:
    size, exponent, electrons = _read(record, "a size, an exponent and a number of electrons", 3, 1)
    return size * _PAULI_K_PER_SIZE, -abs(electrons), exponent


def _read_dispersion(record: Record) -> Row:
    root, exponent = _read(record, "the root of C6 and an exponent", 2, 1)
    return root * math.sqrt(KCAL) * ANGSTROM**3, exponent


def _read_transfer(record: Record) -> Row:
    amplitude, exponent = _read(record, "an amplitude and an exponent", 2, 1, needs_exponent=False)
    return amplitude * COULOMB * KCAL, exponent or _NO_TRANSFER


def _read_exchange(record: Record) -> Row:
    spring, prefactor, exponent, flag = record.values("a spring, a prefactor, an exponent and 0 or 1", 3, 4)
    if min(spring, prefactor, exponent) < 0 or (prefactor > 0 and exponent == 0):
        raise record.line.error("exchpol takes a spring, a prefactor and an exponent. Give positive numbers.")
    return spring, prefactor, exponent / ANGSTROM, float(flag != 0)


#: In the order of Cloud: each record, the terms that use it, its reader, and what an atom without one has.
_RECORDS: dict[str, tuple[set[str], Callable[[Record], Row], Row]] = {
    "chgpen": ({"multipole", "polarize"}, _read_penetration, Cloud().penetration),
    "repulsion": ({"repulsion"}, _read_repulsion, Cloud().repulsion),
    "dispersion": ({"dispersion"}, _read_dispersion, Cloud().dispersion),
    "chgtrn": ({"chgtrn"}, _read_transfer, (0.0, _NO_TRANSFER)),
    "exchpol": ({"polarize"}, _read_exchange, Cloud().exchange),
}


def assign_penetration(atoms: TypedAtoms, parameters: Parameters, ideal: Mapping[Atoms, Row]) -> None:
    """Leaves the clouds empty unless one of these terms acts. The ideal values are those of the valence terms."""
    columns = {keyword: _assign_column(atoms, keyword) for keyword in _RECORDS}
    clouds = [Cloud(*rows) for rows in zip(*columns.values(), strict=True)]
    if "chgflx" in atoms.settings.terms and atoms.settings.terms & {"multipole", "polarize"}:
        parameters.flux = _assign_flux(atoms, ideal)
    penetrates = any(cloud.penetration[1] for cloud in clouds)
    is_thole_damped = any(site.direct_thole for site in parameters.polarizabilities)
    sizes = ((c.repulsion[0], c.dispersion[0], c.transfer[0], c.exchange[3]) for c in clouds)
    if not (penetrates or is_thole_damped or parameters.flux or any(map(any, sizes))):
        if (line := atoms.settings.last("d-equals-p")) and _polarizes(atoms, parameters):
            raise line.error(
                "d-equals-p is supported only in HIPPO and AMOEBA+. Remove the line, or add their chgpen records."
            )
        return
    parameters.clouds = clouds
    if penetrates and (missing := [(atom,) for atom, cloud in enumerate(clouds) if not cloud.penetration[1]]):
        raise atoms.structure.place(missing[0][0]).error(
            f"there is no chgpen record with an exponent for {atoms.describe_kinds(missing)}, though other atoms have "
            "one. Tinker would drop their valence moments. Add the records."
        )
    if _polarizes(atoms, parameters):
        _require_one_set(atoms, penetrates or is_thole_damped)
    for keyword in ("repulsion", "dispersion"):
        _warn_of_gaps(atoms, keyword, columns[keyword])


def _polarizes(atoms: TypedAtoms, parameters: Parameters) -> bool:
    return "polarize" in atoms.settings.terms and any(site.polarity for site in parameters.polarizabilities)


def _find(atoms: TypedAtoms, keyword: str, atom: int) -> Record | None:
    records = atoms.records
    return records.singles[keyword].get((atom + 1,)) or records.tables[keyword].get((atoms.classes[atom],))


def _assign_column(atoms: TypedAtoms, keyword: str) -> list[Row]:
    terms, read, default = _RECORDS[keyword]
    if not (terms & atoms.settings.terms and (atoms.records.tables[keyword] or atoms.records.singles[keyword])):
        return [default] * len(atoms.types)
    read = functools.cache(read)
    found = (_find(atoms, keyword, atom) for atom in range(len(atoms.types)))
    return [default if record is None else read(record) for record in found]


def _warn_of_gaps(atoms: TypedAtoms, keyword: str, rows: list[Row]) -> None:
    if not any(row[0] for row in rows):
        return
    if missing := [(atom,) for atom in range(len(rows)) if _find(atoms, keyword, atom) is None]:
        atoms.structure.place(missing[0][0]).warn(
            f"there is no {keyword} record for {atoms.describe_kinds(missing)}, so they have no {keyword}, as in "
            "Tinker. Add a record with a size of 0 if that is meant."
        )


def _require_one_set(atoms: TypedAtoms, has_own_damping: bool) -> None:
    if not has_own_damping:
        raise atoms.structure.place(0).error(
            "these atoms have terms of HIPPO or AMOEBA+ beside AMOEBA's polarization, which the plugin does not "
            "implement. Add their chgpen records, or turn those terms off."
        )
    if atoms.settings.last("d-equals-p") is None:
        raise atoms.structure.place(0).error(
            "these atoms have the parameters of HIPPO or AMOEBA+, but no file has d-equals-p. The plugin has these "
            "models only with one set of induced dipoles, as they were published. Add that keyword."
        )


def _assign_flux(atoms: TypedAtoms, ideal: Mapping[Atoms, Row]) -> list[Term]:
    """The rows are those of PenetrationForce.addBondFlux and addAngleFlux."""
    values, tables = functools.cache(Record.values), atoms.records.tables
    terms: list[Term] = []

    def ideal_of(part: Atoms, record: Record) -> float:
        if part not in ideal:
            raise record.line.error(
                f"charge flux needs the ideal value of {atoms.describe(part)}. Add their bond or angle record."
            )
        return ideal[part][0]

    for bond in graph.bonds(atoms.graph) if tables["bndcflux"] else ():
        classes = atoms.classes_of(bond)
        if classes[0] != classes[1] and (found := atoms.records.find("bndcflux", classes)):
            flux = values(found[0], "a flux", 1, 1)[0] / ANGSTROM
            terms += [(bond, (ideal_of(bond, found[0]), -flux if found[1] else flux))] if flux else []
    for angle in graph.angles(atoms.graph) if tables["angcflux"] else ():
        if (found := atoms.records.find("angcflux", atoms.classes_of(angle))) and any(
            row := values(found[0], "two fluxes for the angle and two for the bonds", 4, 4)
        ):
            a, b, c = angle[::-1] if found[1] else angle
            shape = [ideal_of(part, found[0]) for part in ((a, b, c), (a, b), (c, b))]
            terms.append(((a, b, c), (*shape, row[0], row[1], row[2] / ANGSTROM, row[3] / ANGSTROM)))
    return terms
