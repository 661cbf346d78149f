"""The CSV reporters."""

import bz2
import csv
import gzip
import io
import lzma

import numpy as np
import openmm
import pytest
from openmm import app

import openmmpolar
from openmmpolar import SolverStatisticsReporter, SystemDipoleReporter
from openmmpolar.supervisor.directory import RunDirectory
from openmmpolar.supervisor.stage import Stage, StageFiles
from support.targets import REFERENCE

CHARGES = np.array([0.5, -0.8, 0.3])
HEADER = ["Step", "Time (ps)", "Dipole x (e nm)", "Dipole y (e nm)", "Dipole z (e nm)"]
TABLE = ",".join(HEADER) + "\n1,0.002,0.25,0.5,0.75\n"
OPENERS = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def create_simulation(*reporters):
    system, force = openmm.System(), openmmpolar.PolarizableMultipoleForce()
    for charge in CHARGES:
        system.addParticle(20)
        force.addMultipole(charge, [0] * 3, [0] * 9, force.NoAxisType, -1, -1, -1, 0.39, 0.3, 1e-3)
    system.addForce(force)
    platform = openmm.Platform.getPlatformByName(REFERENCE.platform)
    simulation = app.Simulation(app.Topology(), system, openmm.VerletIntegrator(0.002), platform)
    simulation.context.setPositions([(0, 0, 0), (0.4, 0.1, 0), (0.1, 0.5, 0.2)])
    simulation.reporters += reporters
    return simulation


def positions_of(simulation):
    return np.array(simulation.context.getState(positions=True).getPositions(asNumpy=True))


def read(path):
    return list(csv.reader(path.read_text(encoding="utf-8").splitlines()))


def test_dipole_is_that_of_charges_and_induced_dipoles(tmp_path):
    path = tmp_path / "dipole.csv"
    path.write_text("an earlier run\n")
    simulation = create_simulation(SystemDipoleReporter(path, 3))
    simulation.step(2)
    simulation.step(4)
    header, first, last = read(path)
    assert (header, first[:2], last[:2]) == (HEADER, ["3", "0.006"], ["6", "0.012"])
    induced = np.sum(openmmpolar.findForce(simulation.system).getInducedDipoles(simulation.context), axis=0)
    assert np.array(last[2:], float) == pytest.approx(CHARGES @ positions_of(simulation) + induced, abs=1e-9)

    unobserved = create_simulation()
    unobserved.step(6)
    assert np.array_equal(positions_of(simulation), positions_of(unobserved))


def test_solver_statistics_cover_the_steps_since_the_last_row():
    file = io.StringIO()
    simulation = create_simulation()
    simulation.step(4)
    force = openmmpolar.findForce(simulation.system)
    simulation.reporters.append(SolverStatisticsReporter(file, 4))
    totals = [force.getSolverStatistics(simulation.context)]
    for _ in range(2):
        simulation.step(4)
        totals.append(force.getSolverStatistics(simulation.context))
    simulation.context.reinitialize(preserveState=True)
    simulation.step(4)

    rows = list(csv.DictReader(file.getvalue().splitlines()))
    assert [row["Solves"] for row in rows] == ["4"] * 3
    for row, before, after in zip(rows, totals, totals[1:], strict=False):
        assert int(row["Last iterations"]) == after.iterations > 0
        assert float(row["Last residual (D)"]) == pytest.approx(after.residual, rel=1e-5)
        assert float(row["Mean iterations"]) == (after.totalIterations - before.totalIterations) / 4


def append_to(path, way):
    """Adds the rows of steps 2 and 4."""
    if way == "path":
        reporter = SystemDipoleReporter(str(path), 2, append=True)
        create_simulation(reporter).step(4)
        reporter.close()
        return
    with OPENERS.get(path.suffix, open)(path, way, encoding="utf-8", newline="") as file:
        create_simulation(SystemDipoleReporter(file, 2, append=way == "r+")).step(4)


def steps_in(text):
    rows = list(csv.reader(text.lstrip("\ufeff").splitlines()))
    assert (rows[0], {len(row) for row in rows}) == (HEADER, {len(HEADER)})
    return [row[0] for row in rows[1:]]


@pytest.mark.parametrize("way", ["path", "at", "r+", "memory"])
@pytest.mark.parametrize(
    ("old", "kept"),
    [
        ("", []),
        (TABLE, ["1"]),
        ("\ufeff" + TABLE.replace("\n", "\r\n"), ["1"]),
        (TABLE + "3,0.0", ["1"]),
        (TABLE[:-2], []),
        (",".join(HEADER), []),
        ("Step,Ti", []),
    ],
    ids=["empty", "whole", "Windows", "cut row", "cut number", "bare header", "cut header"],
)
def test_appends_whole_rows_under_one_header(tmp_path, old, kept, way):
    if way == "memory":
        file = io.StringIO(old, newline="")
        create_simulation(SystemDipoleReporter(file, 2, append=True)).step(4)
        text = file.getvalue()
    else:
        path = tmp_path / "dipole.csv"
        path.write_bytes(old.encode())
        append_to(path, way)
        text = path.read_text(encoding="utf-8")
    assert steps_in(text) == [*kept, "2", "4"]


@pytest.mark.parametrize(("suffix", "way"), [(".csv", "path"), (".gz", "path"), *((each, "at") for each in OPENERS)])
def test_a_new_file_gets_one_header_over_two_runs(tmp_path, suffix, way):
    path = tmp_path / f"dipole{suffix}"
    append_to(path, way)
    append_to(path, way)
    with OPENERS.get(suffix, open)(path, "rt") as file:
        assert steps_in(file.read()) == ["2", "4", "2", "4"]


@pytest.mark.parametrize(
    "data", [gzip.compress(TABLE.encode())[:-8], gzip.compress(TABLE.encode() + b"3,0")], ids=["stream", "row"]
)
def test_a_gzip_file_that_was_cut_is_mended_by_path_and_refused_when_open(tmp_path, data):
    path, opened = tmp_path / "dipole.gz", tmp_path / "opened.gz"
    path.write_bytes(data)
    append_to(path, "path")
    assert steps_in(gzip.decompress(path.read_bytes()).decode()) == ["1", "2", "4"]
    opened.write_bytes(data)
    with pytest.raises(openmm.OpenMMException, match="Decompress its rows"):
        append_to(opened, "at")
    assert opened.read_bytes().startswith(data)


def test_other_text_in_an_open_file_is_kept(tmp_path):
    path = tmp_path / "log.txt"
    path.write_text("my own notes")
    append_to(path, "at")
    assert [row[0] for row in read(path)] == ["my own notes", "2", "4"]


def test_does_not_append_to_other_columns(tmp_path):
    path = tmp_path / "solver.csv"
    SolverStatisticsReporter(path, 1).close()
    before = path.read_bytes()
    with pytest.raises(openmm.OpenMMException, match="first line is not 'Step,"):
        SystemDipoleReporter(path, 1, append=True)
    with pytest.raises(openmm.OpenMMException, match="first line is not 'Step,"):
        append_to(path, "at")
    with pytest.raises(openmm.OpenMMException, match="reportInterval is 0"):
        SystemDipoleReporter(path, 0)
    assert path.read_bytes() == before


def test_a_stage_file_gets_one_header_over_restarts(tmp_path):
    for restarts in range(2):
        directory = RunDirectory(tmp_path)
        with directory.lock():
            directory.read_manifest()
        files = StageFiles(directory, "production")
        simulation = create_simulation(SystemDipoleReporter(Stage("production", 4, restarts, files).open("m.csv"), 2))
        files.add_reporters(simulation, {})
        simulation.currentStep = 2 * restarts
        simulation.step(2)
        files.close()
    assert [row[0] for row in read(tmp_path / "production.m.csv")] == ["Step", "2", "4"]

    with pytest.raises(openmmpolar.SupervisorError, match=r"stage\.open"):
        files.check_reporters(create_simulation(SystemDipoleReporter(tmp_path / "own.csv", 2)))
