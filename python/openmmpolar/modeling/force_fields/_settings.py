"""Applies or refuses the settings in a force field's files that OpenMM reads past."""

from __future__ import annotations

import math
import warnings

from openmm import app

from ..._core import force_field_tags
from ..._core.bindings import PenetrationForce, PolarizableMultipoleForce

_MULTIPOLES = "AmoebaMultipoleForce"

#: These are the attributes of <AmoebaMultipoleForce> for each set of four scale factors.
_SCALE_NAMES = {
    PolarizableMultipoleForce.PermanentScale: [f"mpole1{n}Scale" for n in (2, 3, 4, 5)],
    PolarizableMultipoleForce.PolarScale: [f"polar1{n}Scale" for n in (2, 3, 4, 5)],
    PolarizableMultipoleForce.PolarIntraScale: [f"polar1{n}Intra" for n in (2, 3, 4, 5)],
    PolarizableMultipoleForce.DirectScale: [f"direct1{n}Scale" for n in (1, 2, 3, 4)],
    PolarizableMultipoleForce.MutualScale: [f"mutual1{n}Scale" for n in (1, 2, 3, 4)],
}

#: The plugin has only one value for each of these attributes.
_FIXED_VALUES: dict[tuple[str, str], float | str] = {
    ("AmoebaOutOfPlaneBendForce", "type"): "ALLINGER",
    ("AmoebaUreyBradleyForce", "cubic"): 0,
    ("AmoebaUreyBradleyForce", "quartic"): 0,
    ("AmoebaVdwForce", "vdw-12-scale"): 0,
}


def require_supported(force_field: app.ForceField) -> None:
    """Raises if the force field describes a model that the plugin cannot compute, or contradicts itself."""
    for (tag, name), fixed in _FIXED_VALUES.items():
        for attributes in force_field_tags.attributes_of(force_field, tag, with_children=True):
            if name in attributes and not force_field_tags.means(attributes[name], fixed):
                raise ValueError(
                    f'createSystem: <{tag}> has {name}="{attributes[name]}", but the plugin supports only "{fixed}". '
                    "OpenMM ignores this attribute; set it to that value to get OpenMM's result."
                )
    _read_scale_factors(force_field)


def apply_scale_factors(force_field: app.ForceField, force: PolarizableMultipoleForce) -> None:
    """Sets the factors that the files state. The others keep AMOEBA's values. HIPPO has exceptions instead."""
    if isinstance(force, PenetrationForce):
        return
    if not force_field_tags.are_complete(force_field):
        warnings.warn(
            "createSystem: the ForceField was loaded before openmmpolar was imported, and OpenMM does not keep the "
            "scale factors of its files. AMOEBA's usual ones are used in their place. Import openmmpolar first.",
            RuntimeWarning,
            stacklevel=3,
        )
    stated = _read_scale_factors(force_field)
    # OpenMM's files tell the pairs within a group from the others only at 1-4.
    for n in (2, 3, 5):
        if f"polar1{n}Scale" in stated:
            stated.setdefault(f"polar1{n}Intra", stated[f"polar1{n}Scale"])
    for kind, names in _SCALE_NAMES.items():
        usual = force.getScaleFactors(kind)
        force.setScaleFactors(kind, [stated.get(name, value) for name, value in zip(names, usual, strict=True)])


def _read_scale_factors(force_field: app.ForceField) -> dict[str, float]:
    known = [name for names in _SCALE_NAMES.values() for name in names]
    stated: dict[str, float] = {}
    for attributes in force_field_tags.attributes_of(force_field, _MULTIPOLES):
        for name, text in attributes.items():
            if name in known:
                value = _parse_factor(name, text)
                if stated.setdefault(name, value) != value:
                    raise ValueError(
                        f'createSystem: one <{_MULTIPOLES}> has {name}="{stated[name]}" and another "{value}". '
                        "The value applies to the whole System, so the files must agree."
                    )
            elif name.lower().endswith(("scale", "intra")):
                raise ValueError(
                    f'createSystem: <{_MULTIPOLES}> has {name}="{text}", but the plugin has no such scale factor. '
                    f"It has {', '.join(known)}."
                )
    return stated


def _parse_factor(name: str, text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f'createSystem: <{_MULTIPOLES}> has {name}="{text}", which must be a finite number.')
    return value
