"""Running the benchmark, and building its cases. No time is asserted."""

import argparse
import copy
import json
import shutil
from pathlib import Path

import numpy as np
import openmm
import pytest
from openmm import app

from openmmpolar.__main__ import main
from openmmpolar.benchmark import accuracy, cases, masses, runner, startup, systems, tiling
from openmmpolar.benchmark.cache import Cache
from openmmpolar.benchmark.frames import Frame

SHORT = ["--equilibrate=3", "--warmup=2", "--steps=1", "--blocks=3"]
SMALL_WATER = cases.Case(atoms=650, platform="Reference")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A PDB file of eight waters without a box."""
    topology, positions = systems.load_structure(SMALL_WATER)
    modeller = app.Modeller(topology, [openmm.Vec3(*p) for p in positions] * openmm.unit.nanometer)
    modeller.delete(sorted(topology.residues(), key=lambda r: np.linalg.norm(positions[next(r.atoms()).index]))[8:])
    modeller.topology.setPeriodicBoxVectors(None)
    path = tmp_path_factory.mktemp("pdb") / "eight, waters.pdb"
    app.PDBFile.writeFile(modeller.topology, modeller.positions, str(path))
    return path


def test_measures_several_cases_and_survives_one_that_fails(cluster, tmp_path, capsys):
    arguments = ["water:650,barostat", f"{cluster},plugin-only,integrator=polar,drift=0.05"]
    arguments += [f"{cluster},forcefield=tip3p.xml", "water:650,barostat,timestep=8"]
    output = tmp_path / "new.json"
    assert main(["benchmark", *arguments, "--platform=cpu", "--jobs=3", f"--json={output}", *SHORT]) == 1
    report = json.loads(output.read_text())
    water, vacuum, failed, long = report["cases"]
    assert (report["version"], report["versions"]["openmm"]) == (1, openmm.version.short_version)

    assert water["errors"] == []
    assert water["speedup"] == pytest.approx(np.median(water["stock"]["blocks"]) / np.median(water["plugin"]["blocks"]))
    assert water["plugin"]["ns_per_day"] == pytest.approx(2e-6 * 86400e3 / water["plugin"]["ms_per_step"]["median"])
    assert water["plugin"]["pme_grid"] == water["stock"]["pme_grid"]
    assert water["plugin"]["passes_per_solve"] >= 2
    assert water["plugin"]["solves_per_step"] == 1
    # An error of zero would mean that the tight solve was compared with itself.
    assert 1e-9 < water["plugin"]["force_error"] < 3e-5
    assert 1e-9 < water["stock"]["force_error"] < 1e-4

    assert (long["errors"], long["plugin"]["substeps"], long["plugin"]["solves_per_step"]) == ([], [3, 3], 1)
    assert long["stock"] == water["stock"]
    assert long["speedup"] == pytest.approx(
        4 * np.median(long["stock"]["blocks"]) / np.median(long["plugin"]["blocks"])
    )
    assert 1e-9 < long["plugin"]["force_error"] < 3e-5

    assert (vacuum["atoms"], vacuum["stock"], vacuum["plugin"]["pme_grid"]) == (24, None, None)
    assert vacuum["drift"]["ps"] == pytest.approx(0.05)
    assert "no AMOEBA multipoles" in failed["errors"][0]
    assert "speedup" in capsys.readouterr().out
    assert main(["benchmark", f"--compare={output}", f"--results={output}"]) == 0


def test_a_prepared_cache_can_be_moved(cluster, tmp_path, monkeypatch):
    assert main(["benchmark", str(cluster), "--prepare", f"--cache={tmp_path / 'a'}", "--platform=CPU", *SHORT]) == 0
    moved = (tmp_path / "a").rename(tmp_path / "b")
    pdb = tmp_path / cluster.name
    shutil.copy(cluster, pdb)
    monkeypatch.delattr(app, "ForceField")
    cache = Cache(moved, cases.Case(pdb=pdb, equilibrate=3))
    assert cache.load_system()[0].getNumParticles() == len(cache.load_frame().velocities) == 24
    assert Cache(moved, cases.Case(pdb=pdb, equilibrate=4)).load_frame() is None

    next(moved.glob("*.system.npz")).write_bytes(b"PK\x03\x04")
    with pytest.raises(cases.BenchmarkError, match="damaged"):
        cache.load_system()
    pdb.write_text("REMARK changed\n" + cluster.read_text())
    assert Cache(moved, cases.Case(pdb=pdb, equilibrate=3)).load_frame() is None


def test_each_tile_feels_the_forces_of_the_small_box():
    small, positions = systems.build_system(SMALL_WATER)
    systems.stock_multipoles(small).setPolarizationType(openmm.AmoebaMultipoleForce.Direct)
    big = copy.deepcopy(small)
    tiling.tile_system(big, (2, 1, 1))
    box = np.array([vector.value_in_unit(openmm.unit.nanometer) for vector in small.getDefaultPeriodicBoxVectors()])
    frame = Frame(positions, np.zeros_like(positions), box)

    def forces(system, frame, grid):
        systems.stock_multipoles(system).setPMEParameters(3.6, *grid)
        context = systems.create_context(system, openmm.VerletIntegrator(0.001), SMALL_WATER)
        context.setPositions(frame.positions)
        return np.array(context.getState(forces=True).getForces(asNumpy=True))

    expected = np.tile(forces(small, frame, (20, 20, 20)), (2, 1))
    assert accuracy.relative_error(forces(big, tiling.tile_frame(frame, (2, 1, 1)), (40, 20, 20)), expected) < 1e-9


@pytest.mark.parametrize(
    ("atoms", "tiles"), [(650, (1, 1, 1)), (2661, (1, 1, 1)), (95796, (4, 3, 3)), (10**6, (8, 7, 7))]
)
def test_chooses_the_nearest_size(atoms, tiles):
    assert tiling.choose_tiles(atoms) == tiles


def test_drift_has_the_right_unit_and_an_honest_uncertainty():
    rng = np.random.default_rng(1)
    # 0.05 kT per ns for each of 1,000 degrees of freedom at 300 K, sampled every 0.05 ps.
    line = -3e4 + 0.05 * 2.49434 * 1000 * 5e-5 * np.arange(300)
    assert accuracy.fit_drift(line, 0.05, 1000)["kt_per_ns_per_dof"] == pytest.approx(0.05, rel=1e-5)
    fits = [accuracy.fit_drift(line + np.repeat(rng.normal(size=60), 5), 0.05, 1000) for _ in range(300)]
    scatter = np.std([fit["kt_per_ns_per_dof"] for fit in fits])
    assert np.mean([fit["uncertainty"] for fit in fits]) == pytest.approx(scatter, rel=0.15)


def test_options_of_a_case_override_those_of_all():
    defaults = argparse.Namespace(platform="CPU", steps=7, polarization="direct")
    case = cases.parse_case("water:95796, polarization=Extrapolated", defaults)
    assert (case.atoms, case.steps, case.polarization) == (95796, 7, "extrapolated")
    assert cases.parse_case("water", defaults).polarization == "direct"


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ("integrator=mts,timestep=2", ""),
        ("integrator=polar", "integrator=polar timestep=2 "),
        ("timestep=4", "integrator=polar timestep=4 "),
        ("timestep=8", "integrator=polar timestep=8 hydrogen-mass=3 "),
        ("timestep=6,hydrogen-mass=2", "integrator=polar timestep=6 hydrogen-mass=2 "),
    ],
)
def test_each_way_to_step_has_its_own_name_and_the_same_baseline(options, name):
    case = cases.parse_case(f"water,{options}", argparse.Namespace(platform="CPU"))
    assert case.name == f"water:2661 amoeba2018.xml mutual {name}CPU"
    assert case.baseline == cases.parse_case("water", argparse.Namespace(platform="CPU"))


@pytest.mark.parametrize(
    ("options", "timesteps"), [([], [2, 2, 8]), (["--timestep=4"], [4]), (["--step=9"], [2, 2, 8])]
)
def test_a_run_without_cases_shows_each_way_to_step(options, timesteps, monkeypatch):
    seen = []
    monkeypatch.setattr(runner, "run_cases", lambda batch, *_: seen.extend(batch) or [])
    assert main(["benchmark", "--platform=CPU", *options]) == 0
    assert [case.timestep for case in seen] == timesteps


def test_masses_are_those_of_create_system_and_keep_the_temperature():
    def masses_of(system):
        return np.array([system.getParticleMass(i)._value for i in range(system.getNumParticles())])

    case = cases.Case(pdb=Path(__file__).parents[2] / "examples" / "n_methylacetamide.pdb", nocutoff=True)
    system, positions = systems.build_system(case)
    before = masses_of(system)
    factors = masses.repartition(system, 3.0)
    expected = systems.load_force_field(case).createSystem(systems.load_structure(case)[0], hydrogenMass=3.0)
    assert masses_of(system) == pytest.approx(masses_of(expected))
    twice = tiling.tile_frame(Frame(positions, np.ones_like(positions), np.eye(3)), (2, 1, 1))
    speeds = masses.scale_velocities(twice, factors).velocities[:, 0]
    assert np.tile(masses_of(system), 2) * speeds**2 == pytest.approx(np.tile(before, 2))


def test_times_the_start_in_new_processes(cluster, tmp_path, capsys):
    output = tmp_path / "new.json"
    arguments = [f"{cluster},timestep=8,startup=warm,plugin-only", f"{cluster},forcefield=tip3p.xml,startup=cold"]
    assert main(["benchmark", *arguments, "--platform=CPU", f"--json={output}"]) == 1
    ours, failed = json.loads(output.read_text())["cases"]
    cold, warm = ours["startup"]["plugin"]
    assert (cold["kernel_cache"], warm["kernel_cache"], warm["atoms"]) == ("cold", "warm", 24)
    *phases, total = warm["seconds"].values()
    assert len(phases) == 5 and min(phases) > 0 and total == pytest.approx(sum(phases))
    assert [error.split(",")[0] for error in failed["errors"] if "no AMOEBA multipoles" in error] == ["stock", "plugin"]
    assert "createSystem" in capsys.readouterr().out


def test_stock_starts_from_a_system_that_the_plugin_has_not_touched(cluster):
    case = cases.Case(pdb=cluster)
    force_field, (topology, _) = systems.load_force_field(case), systems.load_structure(case)
    expected = force_field.createSystem(topology, polarization="mutual", **systems.system_arguments(topology, case))
    systems.group_forces(expected)
    found = startup._create_system("stock", case, force_field, topology)
    assert openmm.XmlSerializer.serialize(found) == openmm.XmlSerializer.serialize(expected)


def test_times_fixed_charges_with_the_threads_given(cluster, tmp_path, capsys):
    output = tmp_path / "new.json"
    options = [
        "--platform=CPU",
        "--threads=1",
        "--fixed-charge",
        "--plugin-only",
        "--timestep=4",
        f"--json={output}",
        *SHORT,
    ]
    assert main(["benchmark", "water:650", str(cluster), "--jobs=2", *options]) == 1
    water, vacuum = json.loads(output.read_text())["cases"]
    assert water["name"].endswith("CPU threads=1")
    assert not water["errors"]
    assert list(water["fixed_charge"]) == ["mts", "constrained"]
    assert water["kernels"]["vdwPairs"]["launches_per_step"] >= 1
    assert "constrained; the plugin takes" in capsys.readouterr().out
    assert "needs a periodic structure" in vacuum["errors"][0]

    system = openmm.System()
    system.addParticle(1.0)
    context = systems.create_context(system, systems.create_integrator(), cases.Case(platform="CPU", threads=3))
    assert context.getPlatform().getPropertyValue(context, "Threads") == "3"


def test_says_how_to_give_dhfr_where_it_is_missing(monkeypatch):
    monkeypatch.setattr(cases, "DHFR_FILE", "absent.pdb")
    with pytest.raises(cases.BenchmarkError, match=r"PATH/absent\.pdb,forcefield=amoeba2009\.xml"):
        cases.find_dhfr()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["water:12"], "650 to"),
        (["water:1e12"], "650 to"),
        (["absent.pdb"], "is no file"),
        (["water,colour=red"], "unknown option 'colour=red'"),
        (["water,steps=0"], "at least 1"),
        (["water,drift=nan"], "no usable length"),
        (["water,platform=Abacus"], "no platform 'Abacus'"),
        (["water,barostat,nocutoff"], "needs a periodic box"),
        (["water,timestep=9"], "give 0.1 to 8 (fs)"),
        (["water,integrator=mts,timestep=4"], "give integrator=polar"),
        (["water,startup=cold,drift=1"], "startup takes one step"),
        (["water,threads=0"], "at least 1"),
        (["water,threads=2,platform=Reference"], "threads is for the CPU platform"),
        (["water", "water:2661"], "2 times"),
        (["--json=/absent/new.json"], "cannot write"),
        (["--prepare"], "--cache"),
    ],
)
def test_bad_input_is_refused(arguments, message, capsys):
    assert main(["benchmark", "--platform=CPU", *arguments]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.devices_only
@pytest.mark.exhaustive
def test_profiles_kernels(cluster, tmp_path, mixed_target):
    output = tmp_path / "new.json"
    options = ["--plugin-only", f"--platform={mixed_target.platform}", f"--json={output}", *SHORT]
    if mixed_target.is_emulated:
        options.append("--equilibrate=0")  # OpenMM's minimizer crashes there.
    assert main(["benchmark", str(cluster), *options]) == 0
    (case,) = json.loads(output.read_text())["cases"]
    assert case["device"]["name"]
    assert case["plugin"]["device_memory_bytes"] > 0
    assert case["plugin"]["force_error"] < 3e-5
    assert sum(kernel["launches_per_step"] for kernel in case["kernels"].values()) >= case["plugin"]["passes_per_solve"]
