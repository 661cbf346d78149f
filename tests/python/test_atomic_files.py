"""A file is replaced whole or not at all."""

import errno
import os
import stat

import pytest

from openmmpolar._util.files import write_atomically


@pytest.fixture
def path(tmp_path):
    (tmp_path / "data").write_bytes(b"old")
    return tmp_path / "data"


def contents(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def fail_to_sync(monkeypatch, is_kind, code):
    def fsync(descriptor):
        if is_kind(os.fstat(descriptor).st_mode):
            raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", fsync)


def test_the_old_content_stays_until_the_end_and_can_be_kept(path):
    with write_atomically(path, keep_as=path.with_name("kept")) as file:
        file.write(b"new")
        file.flush()
        assert path.read_bytes() == b"old"
    assert contents(path.parent) == {"data": b"new", "kept": b"old"}


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EINVAL])
def test_a_file_that_does_not_reach_the_disk_replaces_nothing(path, monkeypatch, code):
    fail_to_sync(monkeypatch, stat.S_ISREG, code)
    with (
        pytest.raises(OSError, match=os.strerror(code)),
        write_atomically(path, keep_as=path.with_name("kept")) as file,
    ):
        file.write(b"new")
    assert contents(path.parent) == {"data": b"old"}


def test_a_directory_that_cannot_be_synced_is_no_error_but_a_failing_disk_is(path, monkeypatch):
    fail_to_sync(monkeypatch, stat.S_ISDIR, errno.EINVAL)
    with write_atomically(path) as file:
        file.write(b"new")
    assert contents(path.parent) == {"data": b"new"}
    fail_to_sync(monkeypatch, stat.S_ISDIR, errno.EIO)
    with pytest.raises(OSError, match=os.strerror(errno.EIO)), write_atomically(path):
        pass
