"""The validation's commands, on a few steps of a tiny box."""

import shutil
from pathlib import Path

import numpy as np
import openmm
import pytest

import openmmpolar
from support import amoeba
from validation import analysis, files, report
from validation.__main__ import main

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "validation.md"


def run(command, directory, *options):
    return main([command, str(directory), *options, "--platform", "Reference"])


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    directory = tmp_path_factory.mktemp("validation")
    tiny = "--atoms", "90", "--sample-interval", "1", "--barostat-interval", "2"
    assert run("start", directory, "--ps", "0.01", *tiny) == 0
    for command, *engine in (("liquid", "plugin"), ("liquid", "stock"), ("gas",), ("drift", "plugin")):
        assert run(command, directory, *engine, "--ps", "0.01") == 0
    assert run("agreement", directory, "--structure", "villin-nocutoff", "--jobs", "1") == 0
    return directory


@pytest.fixture
def results(simulated, tmp_path):
    return shutil.copytree(simulated, tmp_path / "results")


@pytest.fixture
def invented(results, monkeypatch):
    """Long series of known means in place of the simulated ones: 1,000 molecules at 1 g/cm³."""
    rng = np.random.default_rng(0)
    for name, means in (
        *(
            (f"liquid-{engine}.npz", {"energy": -38e3, "volume": 29.915, "dipole": 2.8})
            for engine in ("plugin", "stock")
        ),
        ("gas.npz", {"energy": 4e3}),
    ):
        record = files.load(results / name) | {"molecules": 1000}
        record |= {key: mean * rng.normal(1, 1e-4, 200) for key, mean in means.items()}
        if "rdf" in record:
            record["rdf"] = rng.normal(1, 1e-4, (200, record["rdf"].shape[1]))
        files.save(results / name, record)
    monkeypatch.setattr(report, "_plot", lambda *_: None)  # it is slow, and has a test of its own
    return results


def test_the_engines_start_alike_and_part(simulated):
    plugin, stock = (files.load(simulated / f"liquid-{engine}.npz") for engine in ("plugin", "stock"))
    assert plugin["dipole"][0] == pytest.approx(stock["dipole"][0], rel=0.03)
    assert 1.9 < plugin["dipole"][0] < 3  # between the gas and the liquid
    assert plugin["energy"][-1] != pytest.approx(stock["energy"][-1], rel=1e-3)


def test_a_few_steps_fill_the_page_but_do_not_pass(results):
    page = Path(shutil.copy(PAGE, results))
    assert main(["report", str(results), "--discard", "0", "--page", str(page)]) == 1
    text = page.read_text(encoding="utf-8")
    assert "| too short |" in text and "| Plugin | Reference | 84 | 0.01 |" in text and "| 1e-06 | ok |" in text
    assert (results / report.PLOT_FILE).read_bytes().startswith(b"\x89PNG")


def test_known_series_give_their_properties_and_pass(invented):
    liquid = analysis.analyze(invented, discard=0.1)
    assert len(liquid.runs["stock"]["energy"]) == 150
    assert liquid.density.first.mean == pytest.approx(1, abs=1e-4)
    assert liquid.vaporization.second.mean == pytest.approx(4 + 2.4790 + 38 - 0.0018, abs=1e-3)
    assert main(["report", str(invented), "--discard", "0"]) == 0


@pytest.mark.parametrize("series", ["energy", "volume", "dipole", "rdf"])
def test_a_shift_fails(invented, series, capsys):
    record = files.load(invented / "liquid-plugin.npz")
    record[series][(slice(None), 7) if series == "rdf" else slice(None)] *= 1.0002
    files.save(invented / "liquid-plugin.npz", record)
    assert main(["report", str(invented), "--discard", "0"]) == 1
    assert "| differ |" in capsys.readouterr().out


@pytest.mark.parametrize("error", [2e-6, np.nan])
def test_a_force_error_fails(invented, error, capsys):
    record = files.load(invented / "agreement.json")
    record["results"][0]["errors"]["vdw_forces"] = error
    files.save(invented / "agreement.json", record)
    assert main(["report", str(invented), "--discard", "0"]) == 1
    assert "| FAILED |" in capsys.readouterr().out


def test_a_time_limit_keeps_the_samples_so_far(results):
    (results / "gas.npz").unlink()
    assert run("gas", results, "--seconds", "0") == 0
    assert len(files.load(results / "gas.npz")["energy"]) == 1


def test_bad_input_is_named_and_nothing_is_lost(results, capsys):
    def refused(status, message):
        return status == 2 and message in capsys.readouterr().err

    gas = results / "gas.npz"
    before = gas.read_bytes()
    assert refused(run("gas", results), "gas.npz exists") and gas.read_bytes() == before
    assert refused(run("gas", results / "empty"), "start.npz is missing")
    assert refused(main(["report", str(results)]), "fewer than 3 samples")
    record = files.load(gas)
    for change, message in (({"version": 2}, "has the format"), ({"protocol": {"sample_interval": 1}}, "protocols")):
        files.save(gas, record | change)
        assert refused(main(["report", str(results), "--discard", "0"]), message)
    gas.write_bytes(before[:100])
    assert refused(main(["report", str(results), "--discard", "0"]), "gas.npz is damaged")


@pytest.mark.parametrize("engine", ["plugin", "stock"])
def test_an_isolated_molecule_has_only_valence_energy(engine):
    """The gas is simulated without multipoles and van der Waals, which rests on this."""
    system = amoeba.force_field().createSystem(amoeba.water_topology(1, 2.0), rigidWater=False)
    for index in reversed(range(system.getNumForces())):
        if not isinstance(system.getForce(index), (openmm.AmoebaMultipoleForce, openmm.AmoebaVdwForce)):
            system.removeForce(index)
    assert system.getNumForces() == 2
    if engine == "plugin":
        openmmpolar.accelerate(system)
    context = openmm.Context(system, openmm.VerletIntegrator(0.001), openmm.Platform.getPlatformByName("Reference"))
    context.setPositions([[0, 0, 0], [0.08, 0.06, 0], [-0.07, 0.05, 0.01]])
    assert context.getState(energy=True).getPotentialEnergy()._value == pytest.approx(0, abs=1e-12)
