"""What write_files.py and the tests of its files must agree on."""

from pathlib import Path

from openmm import unit

DATA = Path(__file__).resolve().parent / "data"
SCRIPT = DATA.parent / "supervised_script.py"
SUPERVISOR_OPTIONS = [
    "first:20",
    "second:40",
    "--checkpoint-interval=10",
    "--trajectory-interval=4",
    "--energy-interval=2",
]


def as_json(value):
    """A getter's answer as lists, numbers and strings. A quantity becomes its value and the name of its unit."""
    if unit.is_quantity(value):
        return {"value": as_json(value.value_in_unit(value.unit)), "unit": value.unit.get_name()}
    return [as_json(item) for item in value] if isinstance(value, list | tuple) else value
