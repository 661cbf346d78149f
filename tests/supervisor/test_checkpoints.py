"""Damaged checkpoints and changed files."""

import json
import zipfile

import pytest

from openmmpolar.supervisor import SupervisorError
from openmmpolar.supervisor.checkpoints import CHECKPOINT_VERSION


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[200] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("damage", [truncate, flip_a_bit, lambda path: path.unlink()], ids=["cut", "flipped", "gone"])
def test_falls_back_to_the_previous_checkpoint(broken_off, damage):
    damage(broken_off.private / "checkpoint.zip")
    for name in ("first.dcd", "first.csv"):
        with (broken_off.directory / name).open("ab") as file:
            file.write(b"half a frame")
    broken_off.run()
    assert "Falling back" in broken_off.log
    assert "Resuming first at step 60" in broken_off.log
    broken_off.assert_same_as_plain_run()


def test_falls_back_across_stages(job):
    with pytest.raises(SupervisorError, match="broken off"):
        job.run({"kind": "raise", "text": "broken off", "stage": "second", "step": 15})
    truncate(job.private / "checkpoint.zip")
    job.run()
    job.assert_same_as_plain_run()


def test_without_a_usable_checkpoint_the_output_is_kept(broken_off):
    truncate(broken_off.private / "checkpoint.zip")
    (broken_off.private / "checkpoint-previous.zip").unlink()
    broken_off.assert_refused("No checkpoint")


def test_a_newer_checkpoint_is_not_taken_for_a_damaged_one(broken_off):
    with zipfile.ZipFile(broken_off.private / "checkpoint.zip", "w") as archive:
        archive.writestr("checkpoint.json", json.dumps({"version": CHECKPOINT_VERSION + 1}))
    broken_off.assert_refused("newer openmm-polar")


def test_a_replaced_output_is_not_touched(broken_off):
    (broken_off.directory / "first.csv").write_text("my own notes\n" * 1000)
    broken_off.assert_refused(r"first\.csv has been cut short, replaced")


def test_a_file_of_a_later_stage_is_noticed_at_once(job):
    job.directory.mkdir()
    (job.directory / "second.dcd").write_text("last week's trajectory")
    job.assert_refused(r"second\.dcd exists, and this run did not write it")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stages": {"other": 200}}, "other stages"),
        ({"stages": {"first": 50}}, "past step 50"),
        ({"energyInterval": 7}, "other intervals"),
    ],
)
def test_another_run_is_not_mixed_in(broken_off, options, message):
    broken_off.assert_refused(message, **options)
