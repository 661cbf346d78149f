"""Whatever ends the child, the output is that of an undisturbed run."""

import os
import random
import re
import signal
from pathlib import Path

import pytest

from openmmpolar.supervisor import RunInterrupted, SupervisorError
from supervisor import script
from supervisor.harness import STAGES, wait_until

CUDA_FAULT = {"kind": "raise", "text": "Error downloading array x: CUDA_ERROR_LAUNCH_FAILED (719)"}


@pytest.mark.parametrize("seed", [1, 2])
def test_kills_at_random_moments(job, seed):
    rng = random.Random(seed)
    mishaps = [
        {
            "kind": "signal",
            "signal": rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM]),
            "stage": stage,
            "step": rng.randrange(1, 80),
            "delay": rng.uniform(0, 0.03),
            "pace": 0.001,
        }
        for stage in ("first", "first", "first", "second", "second")
    ]
    job.run(*mishaps)
    assert job.log.count("ended early") >= 4
    job.assert_same_as_plain_run()


def test_device_faults_are_retried_while_the_run_gets_further(job):
    job.run(
        {**CUDA_FAULT, "step": 30},
        {"kind": "raise", "text": "Error downloading array x: clEnqueueReadBuffer (-5)", "step": 200},
        {"kind": "raise", "text": "The device is lost.", "stage": "second", "step": 1},
        maxRetries=1,
    )
    assert re.findall(r"Resuming (\w+) at step (\d+)", job.log) == [("first", "20"), ("first", "180"), ("second", "0")]
    job.assert_same_as_plain_run()


def test_retries_are_bounded(broken_off):
    with pytest.raises(SupervisorError, match=r"Giving up after 1 restarts.*CUDA_ERROR_LAUNCH_FAILED"):
        broken_off.run(*[CUDA_FAULT] * 5, maxRetries=1)
    assert broken_off.log.count("device fault") == 3
    assert "Retry 1 of 1" in broken_off.log


def test_a_hang_is_ended_but_slow_setup_is_not(job):
    job.run({"kind": "hang", "step": 50, "slow setup": 2.5}, hangTimeout=2)
    assert (job.root / "hanging").exists()
    assert "it hung" in job.log
    job.assert_same_as_plain_run()


def test_setup_can_hang_too(job):
    with pytest.raises(SupervisorError, match="it hung"):
        job.run({"kind": None, "slow setup": 600}, setupTimeout=0.2, maxRetries=0)


def test_sigterm_to_the_child_loses_no_step(job):
    job.run({"kind": "signal", "signal": signal.SIGTERM, "step": 5}, checkpointInterval=1000)
    assert int(re.search(r"Resuming first at step (\d+)", job.log)[1]) >= 5
    job.assert_same_as_plain_run()


def test_sigterm_stops_the_command_and_the_same_command_resumes(job):
    assert job.start_command({"kind": "stop supervisor", "signal": signal.SIGTERM, "step": 5}).wait() == 143
    assert "wrote a checkpoint" in job.log
    assert not (job.directory / "second.csv").exists()
    assert job.start_command().wait() == 0
    job.assert_same_as_plain_run()


def test_sigint_stops_the_call_and_the_handlers_come_back(job):
    before = signal.getsignal(signal.SIGINT)
    with pytest.raises(RunInterrupted, match="SIGINT"):
        job.run({"kind": "stop supervisor", "signal": signal.SIGINT, "step": 5})
    assert "wrote a checkpoint" in job.log
    assert signal.getsignal(signal.SIGINT) is before


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] not in "ZX"
    except OSError:
        return False


def test_one_supervisor_a_directory_and_no_orphan(job):
    supervisor = job.start_command({"kind": "hang", "step": 50})
    try:
        wait_until((job.root / "hanging").exists)
        with pytest.raises(SupervisorError, match="Another supervisor"):
            job.run()
        child = int(re.search(r"Started process (\d+)", job.log)[1])
        assert is_running(child)
    finally:
        os.kill(supervisor.pid, signal.SIGKILL)
        supervisor.wait()
    wait_until(lambda: not is_running(child))
    job.run()
    job.assert_same_as_plain_run()


def test_nvt_starts_from_the_end_of_npt(job):
    job.run({**CUDA_FAULT, "step": 50}, {**CUDA_FAULT, "stage": "nvt", "step": 30}, stages={"npt": 100, "nvt": 60})
    npt_volumes, nvt_volumes = job.assert_complete("npt", 100)[:, 6], job.assert_complete("nvt", 60)[:, 6]
    assert npt_volumes[-1] != pytest.approx(script.BOX**3, rel=1e-4)
    assert nvt_volumes == pytest.approx(npt_volumes[-1], rel=1e-12)
    final = job.final_state("nvt")
    assert final.getStepCount() == 60


def test_a_finished_run_stays_as_it_is_and_can_be_lengthened(job):
    job.run(stages={"first": 110})
    before = job.outputs()
    job.run({"kind": "sys.exit"}, stages={"first": 110})
    assert job.outputs() == before
    job.run(stages=STAGES)
    job.assert_same_as_plain_run()


def test_resumes_on_another_platform(broken_off):
    broken_off.run({"kind": None, "platform": "CPU"}, stages={"first": 100})
    assert "starts anew" in broken_off.log
    broken_off.assert_complete("first", 100)
