"""Every way in which a scheduler or a terminal stops a job leaves a checkpoint of the steps taken."""

import re
import signal

import pytest

from supervisor.harness import wait_until

#: At step 5 the script sends the signals itself, and waits until the supervisor has passed one on.
SEND = """
    def finish(simulation, stage):
        def send(simulation):
            if simulation.currentStep == 5:
                supervisor, child = os.getppid(), os.getpid()
                {}
            if simulation.currentStep >= 5:
                time.sleep(0.05)
        simulation.reporters.append(EveryStep(send))
"""


def send_to_both(name):
    return f"os.kill(supervisor, signal.{name}); os.kill(child, signal.{name})"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("SIGTERM", "os.kill(supervisor, signal.SIGTERM); time.sleep(0.02); os.kill(supervisor, signal.SIGTERM)"),
        ("SIGINT", "os.killpg(supervisor, signal.SIGINT); os.killpg(child, signal.SIGINT)"),
        ("SIGHUP", "os.kill(supervisor, signal.SIGHUP)"),
        ("SIGUSR1", send_to_both("SIGUSR1")),
        ("SIGUSR2", send_to_both("SIGUSR2")),
    ],
    ids=["SIGTERM twice", "SIGINT to the groups", "SIGHUP", "SIGUSR1", "SIGUSR2"],
)
def test_the_steps_taken_are_saved(job, name, code):
    job.edit(SEND.format(code))
    # The tests themselves may run under nohup.
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    command = job.start_command(start_new_session=True)
    signal.signal(signal.SIGHUP, before)
    assert command.wait() == 128 + getattr(signal, name)
    saved = int(re.findall(r"Checkpoint of first at step (\d+)", job.log)[-1])
    assert saved == len((job.directory / "first.steps.txt").read_text().split()) >= 5


def test_sighup_is_ignored_under_nohup(job):
    job.edit(SEND.format(send_to_both("SIGHUP")))
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        job.run(stages={"first": 8})
    finally:
        signal.signal(signal.SIGHUP, before)
    assert job.log.count("Started process") == 1


def test_a_signal_that_is_repeated_later_ends_a_child_that_does_not_stop(job):
    command = job.start_command({"kind": "hang", "step": 5})
    try:
        wait_until((job.root / "hanging").exists)
        wait_until(lambda: command.send_signal(signal.SIGTERM) or command.poll() is not None)
    finally:
        command.kill()
    assert "died of signal 9" in job.log
    assert "Stopped by SIGTERM" in job.log
