"""The CSV reporters."""

import csv
import io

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


@pytest.mark.parametrize(
    ("old", "kept"),
    [(None, []), ("", []), ("{}\n1,2\n", ["1"]), ("\ufeff{}\r\n1,2\r\n", ["1"]), ("{}\n1,0.0", ["1"]), ("{}", [])],
)
def test_appends_after_one_header(tmp_path, old, kept):
    path = tmp_path / "dipole.csv"
    if old is not None:
        path.write_bytes(old.format(",".join(HEADER)).encode())
    create_simulation(SystemDipoleReporter(str(path), 2, append=True)).step(4)
    assert [row[0].lstrip("\ufeff") for row in read(path)] == ["Step", *kept, "2", "4"]


def test_does_not_append_to_other_columns(tmp_path):
    path = tmp_path / "solver.csv"
    SolverStatisticsReporter(path, 1).close()
    before = path.read_bytes()
    with pytest.raises(openmm.OpenMMException, match="first line is not 'Step,"):
        SystemDipoleReporter(path, 1, append=True)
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
        files.add_reporters(create_simulation(SystemDipoleReporter(tmp_path / "own.csv", 2)), {})
