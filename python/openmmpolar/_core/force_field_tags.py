"""Keeps the attributes of AMOEBA's tags while a ForceField loads its files, because OpenMM discards many of them."""

from __future__ import annotations

from typing import Any
from xml.etree.ElementTree import Element

from openmm import app
from openmm.app import forcefield as stock

#: These are the tags to watch, each with the class of its generator.
GENERATORS = {
    "AmoebaAngleForce": stock.AmoebaAngleGenerator,
    "AmoebaGeneralizedKirkwoodForce": stock.AmoebaGeneralizedKirkwoodGenerator,
    "AmoebaMultipoleForce": stock.AmoebaMultipoleGenerator,
    "AmoebaOutOfPlaneBendForce": stock.AmoebaOutOfPlaneBendGenerator,
    "AmoebaUreyBradleyForce": stock.AmoebaUreyBradleyGenerator,
    "AmoebaVdwForce": stock.AmoebaVdwGenerator,
}
_NOTES = "_openmmpolarTags"
_COMPLETE = "_openmmpolarTagsAreComplete"
_POWERS = ("cubic", "quartic", "pentic", "sextic")


def before_parsing(element: Element, force_field: app.ForceField) -> None:
    """Gives an earlier generator for this tag the attributes that OpenMM compares with the tag's.

    OpenMM 8.6.1 never sets them, and so fails with an AttributeError on any second file that has the tag. It does
    not compare their types, so this does.
    """
    earlier = {tag["type"] for tag in attributes_of(force_field, element.tag) if "type" in tag}
    if "type" in element.attrib and (other := [text for text in earlier if not means(text, element.attrib["type"])]):
        raise ValueError(
            f'One <{element.tag}> has type="{other[0]}" and another "{element.attrib["type"]}", but a System can have '
            "only one. Make the files agree."
        )
    vars(force_field).setdefault(_COMPLETE, are_complete(force_field))
    for generator in force_field.getGenerators():
        if isinstance(generator, GENERATORS[element.tag]):
            vars(generator).update(_settings_to_compare(generator, element))


def after_parsing(element: Element, force_field: app.ForceField) -> None:
    """Notes the attributes of a tag that OpenMM has accepted."""
    vars(force_field).setdefault(_NOTES, []).append((element.tag, dict(element.attrib), len(element) > 0))


def attributes_of(force_field: app.ForceField, tag: str, with_children: bool = False) -> list[dict[str, str]]:
    """The attributes of each tag of this name, or of only those that hold parameters."""
    notes = vars(force_field).get(_NOTES, [])
    return [attributes for name, attributes, filled in notes if name == tag and (filled or not with_children)]


def are_complete(force_field: app.ForceField) -> bool:
    """Whether the notes cover all watched tags. They lack those that were loaded before the package's import."""
    if _COMPLETE in vars(force_field):
        return vars(force_field)[_COMPLETE]
    return not any(isinstance(generator, tuple(GENERATORS.values())) for generator in force_field.getGenerators())


def means(text: str, value: float | str) -> bool:
    """Whether an attribute's text is a spelling of the value."""
    if isinstance(value, str):
        return text.upper() == value.upper()
    try:
        return float(text) == value
    except ValueError:
        return False


def _settings_to_compare(generator: Any, element: Element) -> dict[str, Any]:
    # OpenMM compares most of them as text, so a value that agrees takes the new tag's spelling.
    def spelled(builder: Any, name: str, prefix: str = "") -> Any:
        text, value = element.get(prefix + name, ""), getattr(builder, name)
        return text if means(text, value) else value

    if isinstance(generator, stock.AmoebaAngleGenerator):
        return {name: spelled(generator.angleBuilder, name, "angle-") for name in _POWERS}
    if isinstance(generator, stock.AmoebaOutOfPlaneBendGenerator):
        return {name: spelled(generator.builder, name, "opbend-") for name in _POWERS} | {"type": element.get("type")}
    if isinstance(generator, stock.AmoebaVdwGenerator):
        rules = {name: spelled(generator.builder, name) for name in ("radiusrule", "epsilonrule")}
        sizes = {name: getattr(generator.builder, name) for name in ("radiustype", "radiussize", "vdw13Scale")}
        return rules | sizes | {"vdw14Scale": 1.0, "vdw15Scale": 1.0}
    return {}
