"""Opens CSV files so that new rows follow whole rows, under one header."""

import bz2
import fcntl
import functools
import gzip
import io
import lzma
import os
import stat
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from openmm import OpenMMException

from .files import write_atomically

_GZIP = functools.partial(zlib.decompressobj, zlib.MAX_WBITS | 16)
#: Each class of compressed file has a function that makes a decompressor for one of the streams in it.
_DECOMPRESSORS: dict[type, Callable[[], Any]] = {
    gzip.GzipFile: _GZIP,
    bz2.BZ2File: bz2.BZ2Decompressor,
    lzma.LZMAFile: lzma.LZMADecompressor,
}
_GZIP_MAGIC = b"\x1f\x8b"
_BLOCK_SIZE = 1 << 16


class _Content:
    """What a file holds, after any decompression."""

    def __init__(self, file: IO[bytes], create_decompressor: Callable[[], Any] | None = None) -> None:
        self.size = 0
        #: So many bytes end with the last complete line.
        self.whole_size = 0
        #: A compressed stream without an end starts after so many bytes.
        self.open_stream: int | None = None
        self._start = b""
        decompressor: Any = None
        while block := file.read(_BLOCK_SIZE):
            if create_decompressor is None:
                self._add(block)
                continue
            while block:
                if self.open_stream is None:
                    self.open_stream, decompressor = self.size, create_decompressor()
                self._add(decompressor.decompress(block))
                block = decompressor.unused_data
                if decompressor.eof:
                    self.open_stream = None

    def _add(self, block: bytes) -> None:
        self._start += block if self.size < _BLOCK_SIZE else b""
        if (newline := block.rfind(b"\n")) >= 0:
            self.whole_size = self.size + newline + 1
        self.size += len(block)

    @property
    def first_line(self) -> str:
        return self._start.partition(b"\n")[0].decode("utf-8-sig", errors="replace").rstrip("\r")

    @property
    def ends_in_cut_line(self) -> bool:
        return self.size > self.whole_size

    def is_under(self, header: str) -> bool:
        """Whether the file starts with this header, or was cut short within it."""
        return self.first_line == header if self.whole_size else header.startswith(self.first_line)


def open_path(path: Path, header: str, append: bool) -> tuple[IO[str], bool]:
    """Returns the file, open for writing, and whether it has the header already."""
    if not (append and path.is_file() and path.stat().st_size):
        return _open(path, "at" if append else "wt", path.suffix == ".gz"), False
    with path.open("rb") as stored:
        is_gzip = stored.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
    content = _read(path, _GZIP if is_gzip else None, path)
    if not content.is_under(header):
        raise _other_columns(path, header)
    if is_gzip and (content.ends_in_cut_line or content.open_stream is not None):
        with gzip.open(path) as old, write_atomically(path.resolve()) as file, gzip.open(file, "wb") as new:
            # read() would look ahead, and so meet the missing end of the stream.
            while (left := content.whole_size - new.tell()) > 0:
                new.write(old.read1(min(_BLOCK_SIZE, left)))
    elif content.ends_in_cut_line:
        os.truncate(path, content.whole_size)
    return _open(path, "at", is_gzip), content.whole_size > 0


def is_appending(file: IO[str]) -> bool:
    """Whether a file was opened for appending. A compressed one does not tell its mode, but its descriptor does."""
    if type(getattr(file, "buffer", None)) in _DECOMPRESSORS and (descriptor := _descriptor_of(file)) is not None:
        return bool(fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_APPEND)
    return "a" in str(getattr(file, "mode", ""))


def continue_file(file: Any, header: str) -> bool:
    """Makes an open text file ready for more rows, and returns whether they need no header.

    Text that is not a table of this kind, such as a log, is left as it is. A pipe is taken to have had the header.
    """
    descriptor, name = _descriptor_of(file), getattr(file, "name", "the file")
    create_decompressor = _DECOMPRESSORS.get(type(getattr(file, "buffer", None)))
    if descriptor is not None:
        file.flush()
        if create_decompressor and file.buffer.tell() > 0:
            return True  # The caller has begun the table in this very stream.
        # The file may be open for writing alone, and its name may have come to mean another one.
        content = _read(Path(f"/proc/self/fd/{descriptor}"), create_decompressor, name)
    elif isinstance(file, io.StringIO):
        content = _Content(io.BytesIO(file.getvalue().encode()))
    else:
        return not (file.seekable() and file.tell() == 0)

    is_ours = content.is_under(header)
    if not is_ours and content.first_line.split(",")[:2] == header.split(",")[:2]:
        raise _other_columns(name, header)
    if create_decompressor:
        # Opening the file has begun a stream, which is still empty.
        if content.ends_in_cut_line or content.open_stream not in (None, content.size):
            raise _damaged(name, "it was cut short")
        return content.size > 0
    if is_ours and content.ends_in_cut_line:
        file.truncate(file.getvalue().rfind("\n") + 1 if descriptor is None else content.whole_size)
    file.seek(0, os.SEEK_END)
    if not is_ours and content.ends_in_cut_line:
        file.write("\n")
    return content.whole_size > 0 or not is_ours


def _open(path: Path, mode: str, is_gzip: bool) -> IO[str]:
    opener: Callable[..., Any] = gzip.open if is_gzip else open
    return opener(path, mode, encoding="utf-8", newline="")


def _descriptor_of(file: IO[str]) -> int | None:
    """Returns None unless the file is a regular one on a disk."""
    try:
        descriptor = file.fileno()
    except (AttributeError, io.UnsupportedOperation):
        return None
    return descriptor if stat.S_ISREG(os.fstat(descriptor).st_mode) else None


def _read(path: Path, create_decompressor: Callable[[], Any] | None, name: object) -> _Content:
    with path.open("rb") as file:
        try:
            return _Content(file, create_decompressor)
        except (OSError, zlib.error, lzma.LZMAError) as error:  # bz2 raises OSError for bad data.
            raise _damaged(name, str(error)) from error


def _damaged(name: object, cause: str) -> OpenMMException:
    return OpenMMException(f"Cannot append to {name}: {cause}. Decompress its rows into a new file, and use that.")


def _other_columns(name: object, header: str) -> OpenMMException:
    return OpenMMException(f"Cannot append to {name}: its first line is not '{header}'. Choose another file.")
