"""Makes a Topology with elements, bonds, molecules and residues."""

from __future__ import annotations

import collections
import functools
import itertools
import re
from collections.abc import Sequence

from openmm import app

from .._util import graph
from .contents import Contents

#: The backbone of every protein or nucleic acid has an atom type whose description holds one of these words.
_BIOPOLYMER = re.compile("glycine|alanine|proline|ribose", re.IGNORECASE)
#: These files of OpenMM's have the PDB's names of residues and atoms. Their parameters are not used.
_TEMPLATES = ("amber14/protein.ff14SB.xml", "amber14/DNA.OL15.xml", "amber14/RNA.OL3.xml")
_STANDARD_NAMES = {
    **{"HID": "HIS", "HIE": "HIS", "HIP": "HIS", "CYX": "CYS", "CYM": "CYS"},
    **{"ASH": "ASP", "GLH": "GLU", "LYN": "LYS", "NHE": "NH2"},
}
#: The PDB has these names for an unknown ligand, and for an unknown residue of a polymer.
_LIGAND, _UNKNOWN = "UNL", "UNK"


def element_of(atomic_number: int) -> app.Element | None:
    """None for a site that is no atom."""
    return app.Element._elements_by_atomic_number.get(atomic_number)


def create_topology(contents: Contents, descriptions: Sequence[str]) -> app.Topology:
    """Each polymer or other molecule is a chain, but water and ions in a row share one."""
    structure, molecules = contents.structure, contents.molecules
    elements = contents.parameters.atomic_numbers
    telling = {text for text in set(descriptions) if _BIOPOLYMER.search(text)}
    polymers = {molecules[atom] for atom, text in enumerate(descriptions) if text in telling}
    residues = graph.components(
        structure.neighbors, lambda a, b: molecules[a] not in polymers or not _links(contents, a, b)
    )
    members, waters = graph.members(residues), {residues[oxygen] for oxygen in contents.water_oxygens}
    names = _match_templates(contents, [atoms for first, atoms in members.items() if molecules[first] in polymers])
    solvent = set(waters)
    for first, atoms in members.items():
        if first in waters:
            symbols = [{8: "O", 1: "H"}.get(elements[atom], "M") for atom in atoms]
            names[first] = "HOH", dict(zip(atoms, _number_repeats(symbols), strict=True))
        elif not structure.neighbors[first] and (element := element_of(elements[first])):
            names[first] = element.symbol.upper(), {first: element.symbol.upper()}
            solvent.add(first)
        elif first not in names:
            own = _number_repeats([structure.names[atom] for atom in atoms])
            names[first] = _UNKNOWN if molecules[first] in polymers else _LIGAND, dict(zip(atoms, own, strict=True))

    topology, added = app.Topology(), []
    for _, run in itertools.groupby(range(len(elements)), lambda atom: residues[atom] in solvent or (molecules[atom],)):
        chain = topology.addChain()
        # OpenMM needs a residue's atoms in a row, so one that the file scatters becomes several.
        for first, atoms_in_row in itertools.groupby(run, residues.__getitem__):
            residue = topology.addResidue(names[first][0], chain)
            added += [topology.addAtom(names[first][1][i], element_of(elements[i]), residue) for i in atoms_in_row]
    for first, second in graph.bonds(structure.neighbors):
        topology.addBond(added[first], added[second])
    return topology


def _number_repeats(names: Sequence[str]) -> list[str]:
    """A PDB file needs names that differ within a residue."""
    totals = collections.Counter(names)
    counters = {name: itertools.count(1) for name in totals}
    numbered = []
    for name in names:
        candidates = (f"{name}{n}" for n in counters[name])
        numbered.append(next(new for new in candidates if new not in totals) if totals[name] > 1 else name)
    return numbered


def _links(contents: Contents, a: int, b: int) -> bool:
    """Whether a bond joins two residues: a peptide bond, a disulfide, or that from O3' to the next phosphorus."""
    elements, neighbors = contents.parameters.atomic_numbers, contents.structure.neighbors

    def bonded(atom: int, element: int) -> list[int]:
        return [other for other in neighbors[atom] if elements[other] == element]

    a, b = sorted((a, b), key=elements.__getitem__)
    pair = elements[a], elements[b]
    if pair == (6, 7):
        # The carbon beside the carbonyl is a C-alpha or an acetyl's methyl, unlike that of a side chain's amide.
        is_carbonyl = any(len(neighbors[oxygen]) == 1 for oxygen in bonded(a, 8))
        return is_carbonyl and any(
            len(neighbors[carbon]) == 4 and (bonded(carbon, 7) or len(bonded(carbon, 1)) == 3)
            for carbon in bonded(a, 6)
        )
    if pair == (8, 15):
        return any(len(bonded(carbon, 1)) == 1 for carbon in bonded(a, 6))
    return pair == (16, 16)


@functools.cache
def _load_templates() -> app.ForceField:
    return app.ForceField(*_TEMPLATES)


def _match_templates(contents: Contents, residues: list[list[int]]) -> dict[int, tuple[str, dict[int, str]]]:
    """For the first atom of each residue that OpenMM knows by its bonds, the names of the residue and its atoms."""
    if not residues:
        return {}
    topology, order = app.Topology(), [atom for atoms in residues for atom in atoms]
    chain, indices = topology.addChain(), {atom: index for index, atom in enumerate(order)}
    for atoms in residues:
        residue = topology.addResidue(_UNKNOWN, chain)
        for atom in atoms:
            topology.addAtom("", element_of(contents.parameters.atomic_numbers[atom]), residue)
    bonded = [[indices[other] for other in contents.structure.neighbors[atom]] for atom in order]
    names = {}
    for residue, atoms in zip(topology.residues(), residues, strict=True):
        template, places = _load_templates()._getResidueTemplateMatches(residue, bonded)
        if template is not None:
            # Amber marks the ends of a chain: NALA and CALA, or DA5, DA3 and DAN.
            name = template.name[1:] if len(template.name) == 4 else re.sub(r"^(D?[ACGTU])[35N]$", r"\1", template.name)
            own = {atom: template.atoms[place].name for atom, place in zip(atoms, places, strict=True)}
            names[atoms[0]] = _STANDARD_NAMES.get(name, name), own
    return names
