"""The run's directory, the file system under it, and the files of the script's own reporters."""

import errno
import fcntl
import os

import pytest

from openmmpolar.supervisor import SupervisorError
from supervisor.harness import DCD_INTERVAL, Job, without_date

FAULT = {"kind": "raise", "text": "device fault", "step": 30}
OWN_DCD = """
    def finish(simulation, stage):
        file = stage.open("own.trajectory", binary=True)
        dcd = app.DCDFile(file, simulation.topology, 0.001, {interval}, {interval}, append={append})

        def write(simulation):
            if simulation.currentStep % {interval} == 0:
                state = simulation.context.getState(positions=True, enforcePeriodicBox=True)
                dcd.writeModel(state.getPositions(), periodicBoxVectors=state.getPeriodicBoxVectors())
        simulation.reporters.append(EveryStep(write))
"""


def test_a_job_writes_only_into_the_directory_that_it_locked(job):
    moved = Job(job.root)
    moved.directory = job.root / "moved"
    job.edit(f"""
        def finish(simulation, stage):
            def move(simulation):
                if (stage.name, simulation.currentStep, stage.restarts) == ("first", 10, 0):
                    os.rename({str(job.directory)!r}, {str(moved.directory)!r})
                    os.makedirs({str(job.private)!r})
            simulation.reporters.append(EveryStep(move))
    """)
    job.run(FAULT)
    assert list(job.directory.rglob("*")) == [job.private]
    moved.assert_same_as_plain_run()


def test_a_dcd_file_of_the_stage_is_valid_after_a_restart(job):
    job.edit(OWN_DCD.format(interval=DCD_INTERVAL, append="file.tell() > 0"))
    job.run(FAULT, stages={"first": 50})
    job.assert_complete("first", 50)
    files = job.outputs()
    assert without_date(".dcd", files["first.own.trajectory"]) == without_date(".dcd", files["first.dcd"])


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (OWN_DCD.format(interval=DCD_INTERVAL, append=False), r"the run/first\.own\.trajectory has a DCD header"),
        (
            """
            def finish(simulation, stage):
                simulation.reporters.append(app.CheckpointReporter(stage.open("chk", binary=True), 5))
            """,
            r"changes what it has written to .*the run/first\.chk",
        ),
        (
            """
            import gzip

            def finish(simulation, stage):
                file = gzip.open(stage.open("m.gz", binary=True), "at")
                simulation.reporters.append(app.StateDataReporter(file, 5, step=True))
            """,
            "compresses a file of the stage",
        ),
        (
            """
            _BaseReporter = type("_BaseReporter", (EveryStep,), {"__module__": "mdtraj.reporters.basereporter"})

            class HDF5Reporter(_BaseReporter):
                pass

            def finish(simulation, stage):
                simulation.reporters.append(HDF5Reporter(id))
            """,
            "HDF5Reporter would lose or repeat frames",
        ),
    ],
    ids=["second header", "rewritten", "compressed", "MDTraj"],
)
def test_output_that_a_restart_would_spoil_is_refused(job, code, message):
    job.edit(code)
    with pytest.raises(SupervisorError, match=message):
        job.run(FAULT, stages={"first": 40})


@pytest.fixture
def _no_locks(monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))

    monkeypatch.setattr(fcntl, "flock", flock)


@pytest.mark.usefixtures("_no_locks")
def test_without_locks_the_run_goes_on_and_a_second_supervisor_is_refused(job):
    owner = job.private / "owner"
    job.edit(f"Path(__file__).with_name('seen').write_text(Path({str(owner)!r}).read_text())")
    job.run(stages={"first": 8})
    job.run(stages={"first": 12})
    job.assert_complete("first", 12)
    (job.root / "seen").rename(owner)
    job.assert_refused(rf"taken by process {os.getpid()} on .*delete .*the run/supervisor/owner\.$")
    assert owner.exists()


def test_a_directory_that_cannot_be_synced_is_used(job):
    job.edit("""
        import errno, stat

        def fsync(descriptor):
            if stat.S_ISDIR(os.fstat(descriptor).st_mode):
                raise OSError(errno.EINVAL, "Invalid argument")
        os.fsync = fsync
    """)
    job.run(stages={"first": 8})
    job.assert_complete("first", 8)


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        ("os.fsync = lambda _: os.write(os.open('/dev/full', os.O_WRONLY), b'x')", errno.ENOSPC),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))", errno.EFBIG),
    ],
    ids=["in a checkpoint", "in a frame"],
)
def test_a_full_disk_is_named_in_one_line_and_loses_nothing(broken_off, failure, cause):
    broken_off.edit("import resource", failure)
    with pytest.raises(SupervisorError, match=rf"^Cannot use [^\n]*the run[^\n]*: {os.strerror(cause)}\. [^\n]*\Z"):
        broken_off.run()
    broken_off.edit()
    broken_off.run()
    assert broken_off.log.count("Resuming first at step 80") == 2
    broken_off.assert_same_as_plain_run()


def test_a_full_disk_at_the_start_is_named_in_one_line(job, monkeypatch):
    with open("/dev/full", "wb", buffering=0) as full, monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: full.write(b"x"))
        with pytest.raises(SupervisorError, match=r"^Cannot use .*the run for the run: .*No space left"):
            job.run()
    job.run(stages={"first": 4})
