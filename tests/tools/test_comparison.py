"""benchmark --compare"""

import json

import pytest

from openmmpolar.__main__ import main
from openmmpolar.benchmark import runner

NAME = "water:2661 amoeba2018.xml mutual CPU"


def report(step=(1.0, 0.01), spread=(100.0, 1.0), name=NAME, driver="1"):
    def timing(values):
        return dict(zip(("median", "spread"), values, strict=True))

    case = {
        "name": name,
        "device": {"driver": driver},
        "plugin": step and {"ms_per_step": timing(step)},
        "kernels": {"spreadDipoles": {"us_per_step": timing(spread)}},
        "errors": [],
    }
    return {"format": "openmmpolar-benchmark", "version": 1, "versions": {}, "cases": [case]}


@pytest.fixture
def compare(tmp_path, capsys):
    def run(new, encoding="utf-8"):
        (tmp_path / "old.json").write_text(json.dumps(report()), encoding=encoding)
        (tmp_path / "new.json").write_text(json.dumps(new))
        status = main(["benchmark", f"--compare={tmp_path / 'old.json'}", f"--results={tmp_path / 'new.json'}"])
        return status, capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("step", "status"), [((0.5, 0.01), 0), ((1.059, 0.0), 0), ((1.061, 0.0), 1), ((1.2, 0.16), 0), ((1.2, 0.14), 1)]
)
def test_five_percent_beyond_the_spread(compare, step, status):
    found, output = compare(report(step=step))
    assert found == status
    assert (f"SLOWER: {NAME}:" in output) == bool(status)


def test_names_a_slower_kernel_and_what_else_changed(compare):
    status, output = compare(report(spread=(110.0, 1.0), driver="2"))
    assert status == 1
    assert "kernel spreadDipoles: 100 -> 110 us" in output
    assert "driver was 1, is 2" in output


def test_a_case_that_fails_now_is_a_regression(compare):
    assert compare(report(step=None))[0] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reads_other_encodings(compare, encoding):
    assert compare(report(), encoding)[0] == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read"),
        ("", "not a report"),
        ("[1]", "not a report"),
        (json.dumps(report())[:-20], "not a report"),
        (json.dumps({**report(), "version": 2}), "version 2"),
        (json.dumps({**report(), "cases": [{}]}), "'name' is missing"),
        (json.dumps(report(step=("1.0", 0))), "is not a time"),
        (json.dumps(report(step=(float("nan"), 0))), "is not a time"),
        (json.dumps(report(name="another case")), "no case in common"),
    ],
    ids=["absent", "empty", "list", "cut", "newer", "incomplete", "text", "nan", "unrelated"],
)
def test_a_bad_file_is_refused_before_anything_runs(tmp_path, capsys, monkeypatch, content, message):
    monkeypatch.delattr(runner, "run_cases")
    if content is not None:
        (tmp_path / "old.json").write_text(content)
    assert main(["benchmark", "--platform=CPU", f"--compare={tmp_path / 'old.json'}"]) == 2
    assert message in capsys.readouterr().err


def test_compares_a_run_with_a_file(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "run_cases", lambda *_: report(step=(2.0, 0.0))["cases"])
    monkeypatch.setattr("openmmpolar.benchmark.report.format_case", str)
    old = tmp_path / "old.json"
    old.write_text(json.dumps(report()))
    assert main(["benchmark", "--platform=CPU", f"--compare={old}"]) == 1
    assert main(["benchmark", "--platform=CPU", f"--compare={old}", f"--json={old}"]) == 2
    assert json.loads(old.read_text()) == report()
