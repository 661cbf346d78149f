"""Numbers in OpenMM's units: nm, ps, K, kJ/mol and e."""

from typing import Any

from openmm import unit

GAS_CONSTANT: float = unit.MOLAR_GAS_CONSTANT_R.value_in_unit(unit.kilojoule_per_mole / unit.kelvin)


def plain(value: Any) -> Any:
    """A quantity's value in OpenMM's units. Anything else is returned as it is."""
    return value.value_in_unit_system(unit.md_unit_system) if unit.is_quantity(value) else value
