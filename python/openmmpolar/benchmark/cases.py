"""What a benchmark case is, and how the command line names one."""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import openmm

from ..modeling.hydrogens import HEAVY_HYDROGEN, MAX_ORDINARY_TIMESTEP
from ..platforms import GPU_PLATFORMS, all_platforms, fastest_device
from ..platforms import has_kernels as has_kernels

OBSERVABLES = ("derivative", "dipole", "energies", "virial")
#: Stock always takes steps of this size, in fs.
STOCK_TIMESTEP = 2.0
#: Heavy hydrogens bear steps of up to so many fs.
MAX_TIMESTEP = 8.0
TILE_ATOMS = 2661
#: The smallest water box is still more than twice the van der Waals cutoff across.
MIN_WATER_ATOMS = 650
MAX_WATER_ATOMS = 16_000_000
DHFR_FILE = "5dfr_solv-cube_equil.pdb"


class BenchmarkError(Exception):
    """A mistake in the benchmark's input."""


@dataclass(frozen=True)
class Case:
    """A structure, the physics to apply to it, and how to time it."""

    #: Without a PDB file, the case is the built-in water box.
    pdb: Path | None = None
    #: The water box gets about so many atoms.
    atoms: int = TILE_ATOMS
    forcefield: tuple[str, ...] = ("amoeba2018.xml",)
    nocutoff: bool = False
    polarization: str = "mutual"
    barostat: bool = False
    #: The benchmark asks for this one of OBSERVABLES after every step.
    observe: str | None = None
    platform: str = "CUDA"
    precision: str = "mixed"
    device: str | None = None
    plugin_only: bool = False
    equilibrate: int = 2500
    warmup: int = 100
    steps: int = 250
    blocks: int = 5
    #: The NVE run lasts so many ps. With 0 there is none.
    drift: float = 0.0
    #: The CPU platform uses so many threads. None leaves the choice to OpenMM.
    threads: int | None = None
    #: If this is set, the structure is timed with fixed charges too.
    fixed_charge: bool = False
    #: "mts" is plain accelerate() under OpenMM's integrator. "polar" is ValenceForce under PolarLangevinIntegrator.
    integrator: str = "mts"
    timestep: float = STOCK_TIMESTEP  # fs
    #: In amu. With None, the masses are the force field's.
    hydrogen_mass: float | None = None
    #: With "cold" or "warm", the way to the first step is timed, and not the steps.
    startup: str | None = None

    @property
    def baseline(self) -> Case:
        """The case as OpenMM's own forces run it, against which the speedup is stated."""
        return replace(self, integrator="mts", timestep=STOCK_TIMESTEP, hydrogen_mass=None)

    @property
    def structure(self) -> str:
        """A short name of the structure."""
        if self.pdb is None:
            return f"water:{self.atoms}"
        return "dhfr" if self.pdb.name == DHFR_FILE else self.pdb.name

    @property
    def name(self) -> str:
        """Names all that decides the time of a step. Results of the same name can be compared."""
        parts = [self.structure, *self.forcefield, self.polarization]
        parts += [flag for flag in ("nocutoff", "barostat") if getattr(self, flag)]
        if self.observe:
            parts.append(f"observe={self.observe}")
        if self.integrator != "mts":
            parts += [f"integrator={self.integrator}", f"timestep={self.timestep:g}"]
        if self.hydrogen_mass is not None:
            parts.append(f"hydrogen-mass={self.hydrogen_mass:g}")
        if self.startup:
            parts.append(f"startup={self.startup}")
        parts.append(self.platform)
        if self.platform in GPU_PLATFORMS:
            parts.append(self.precision)
        if self.platform == "CPU" and self.threads is not None:
            parts.append(f"threads={self.threads}")
        return " ".join(parts)


def _count(minimum: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if int(text) < minimum:
            raise argparse.ArgumentTypeError(f"{text} is too small; give at least {minimum}")
        return int(text)

    return whole_number


def _between(low: float, high: float, unit: str) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= float(text) <= high:
            raise argparse.ArgumentTypeError(f"{text} is out of range; give {low:g} to {high:g} ({unit})")
        return float(text)

    return number


def _drift_time(text: str) -> float:
    if not (float(text) == 0 or 0.01 <= float(text) < math.inf):
        raise argparse.ArgumentTypeError(f"{text} is no usable length; give at least 0.01 (ps), or 0 for no run")
    return float(text)


def add_case_options(parser: argparse.ArgumentParser) -> None:
    """Adds the options that can be given for all cases, or after a comma for one."""
    add = parser.add_argument_group("options of a case").add_argument
    add("--forcefield", metavar="XML[+XML]", help="default: amoeba2009.xml for dhfr, otherwise amoeba2018.xml")
    add("--nocutoff", action="store_true", help="use NoCutoff although the structure has a box")
    add("--polarization", type=str.lower, choices=("mutual", "direct", "extrapolated"), help="default: mutual")
    add("--integrator", type=str.lower, choices=("mts", "polar"), help="the plugin's; stock's is mts; default: mts")
    add("--timestep", type=_between(0.1, MAX_TIMESTEP, "fs"), metavar="FS", help="implies polar; default: 2")
    add("--hydrogen-mass", type=_between(1, 4, "amu"), metavar="AMU", help="implies polar; default: 3 beyond 4 fs")
    add("--startup", type=str.lower, choices=("cold", "warm"), help="time the way to the first step instead")
    add("--barostat", action="store_true", help="try a change of volume every 25 steps")
    add("--observe", type=str.lower, choices=OBSERVABLES, help="ask for this after every step; implies --plugin-only")
    add("--platform", help="default: the fastest that works")
    add("--precision", type=str.lower, choices=("single", "mixed", "double"), help="on a GPU; default: mixed")
    add("--device", metavar="INDEX", help="the GPU to use")
    add("--threads", type=_count(1), help="on the CPU platform; default: OpenMM's")
    add("--fixed-charge", action="store_true", help="also time the structure with Amber99SB and PME")
    add("--plugin-only", action="store_true", help="do not time OpenMM's own forces")
    add("--equilibrate", type=_count(0), metavar="STEPS", help="default: 2500 on a GPU, 100 on CPU, 10 on Reference")
    add("--warmup", type=_count(1), metavar="STEPS", help="default: 100 on a GPU, 20 on CPU, 6 on Reference")
    add("--steps", type=_count(1), help="steps in a timed block; default: 250 on a GPU, 20 on CPU, 2 on Reference")
    add("--blocks", type=_count(3), help="timed blocks; default: 5")
    add("--drift", type=_drift_time, metavar="PS", help="measure the energy drift in an NVE run of this length")


def parse_case(text: str, defaults: argparse.Namespace) -> Case:
    """Reads ``STRUCTURE[,OPTION[=VALUE]]...``. Options left out come from defaults, which must name a platform."""
    structure, options = _split(text)
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    add_case_options(parser)
    known = vars(parser.parse_args([]))
    start = argparse.Namespace(**{key: getattr(defaults, key, None) for key in known})
    try:
        parsed, unknown = parser.parse_known_args([f"--{option}" for option in options], start)
    except argparse.ArgumentError as error:
        raise BenchmarkError(f"case '{text}': {error}") from None
    if unknown:
        raise BenchmarkError(f"case '{text}' has the unknown option '{unknown[0][2:]}'; see --help for the options")

    fields = {key: value for key, value in vars(parsed).items() if value is not None}
    if "forcefield" in fields:
        fields["forcefield"] = tuple(fields["forcefield"].split("+"))
    if "observe" in fields:
        fields["plugin_only"] = True
    fields["platform"] = _platform_name(fields["platform"])
    if fields["platform"] == "CPU":
        fields = {"equilibrate": 100, "warmup": 20, "steps": 20, **fields}
    elif fields["platform"] not in GPU_PLATFORMS:
        fields = {"equilibrate": 10, "warmup": 6, "steps": 2, **fields}
    case = Case(**{**_structure_fields(structure), **fields, **_dynamics_fields(text, fields)})
    if case.startup and (case.observe or case.drift or case.fixed_charge):
        raise BenchmarkError(f"case '{text}': startup takes one step; leave out observe, drift and fixed-charge")
    if case.threads is not None and case.platform != "CPU":
        raise BenchmarkError(f"case '{text}': threads is for the CPU platform, not for {case.platform}")
    if case.barostat and case.nocutoff:
        raise BenchmarkError(f"case '{text}': a barostat needs a periodic box; leave out barostat or nocutoff")
    return case


def hydrogen_mass_for(timestep: float) -> float | None:
    """The mass in amu that hydrogens get for a step in fs. None means that their own will do."""
    return HEAVY_HYDROGEN if timestep > MAX_ORDINARY_TIMESTEP else None


def _dynamics_fields(text: str, given: dict[str, Any]) -> dict[str, Any]:
    """What a step size or a mass implies."""
    timestep = given.get("timestep", STOCK_TIMESTEP)
    if given.get("integrator") == "mts":
        if timestep != STOCK_TIMESTEP or "hydrogen_mass" in given:
            raise BenchmarkError(f"case '{text}': mts has steps of 2 fs and ordinary masses; give integrator=polar")
        return {}
    if "timestep" not in given and "hydrogen_mass" not in given:
        return {}
    return {"integrator": "polar", "hydrogen_mass": given.get("hydrogen_mass", hydrogen_mass_for(timestep))}


def _split(text: str) -> tuple[str, list[str]]:
    """Parts the structure from the options. A file's name may hold commas itself."""
    parts = text.split(",")
    count = next((n for n in range(len(parts), 1, -1) if Path(",".join(parts[:n])).is_file()), 1)
    return ",".join(parts[:count]), [part.strip() for part in parts[count:]]


def fastest_platform() -> str:
    """The fastest platform that has the plugin's kernels and a device."""
    if (found := fastest_device(log=lambda line: None)) is None:
        raise BenchmarkError("the plugin works on no platform; 'python -m openmmpolar check' tells why")
    return str(found[0].getName())


def _platform_name(wanted: str) -> str:
    names = [platform.getName() for platform in all_platforms()]
    for name in names:
        if name.lower() == wanted.lower():
            return str(name)
    raise BenchmarkError(f"there is no platform '{wanted}'; choose from {', '.join(names)}")


def _structure_fields(structure: str) -> dict[str, Any]:
    kind, _, size = structure.partition(":")
    if structure == "dhfr":
        return {"pdb": find_dhfr(), "forcefield": ("amoeba2009.xml",)}
    if kind == "water":
        size = size or str(TILE_ATOMS)
        if not size.isdecimal() or not MIN_WATER_ATOMS <= int(size) <= MAX_WATER_ATOMS:
            raise BenchmarkError(f"a water box has {MIN_WATER_ATOMS} to {MAX_WATER_ATOMS} atoms, not '{size}'")
        return {"atoms": int(size)}
    if not Path(structure).is_file():
        raise BenchmarkError(f"'{structure}' is no file; a case is water, water:ATOMS, dhfr or a PDB file")
    return {"pdb": Path(structure).resolve()}


def find_dhfr() -> Path:
    """Finds the structure of OpenMM's DHFR benchmark, which conda-forge's OpenMM installs."""
    for prefix in (Path(sys.prefix), Path(openmm.version.openmm_library_path).parent):
        path = prefix / "share" / "openmm" / "examples" / "benchmarks" / DHFR_FILE
        if path.is_file():
            return path
    raise BenchmarkError(
        f"this OpenMM came without {DHFR_FILE}. Take it from examples/benchmarks in OpenMM's source, "
        f"and name the case PATH/{DHFR_FILE},forcefield=amoeba2009.xml"
    )
