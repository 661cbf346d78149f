"""Stores results, each in a file that names its format and what made it."""

import datetime
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import openmm

import openmmpolar
from openmmpolar._util.files import write_atomically

FORMAT, VERSION = "openmmpolar-validation", 1

Record = dict[str, Any]


class ValidationError(Exception):
    """A mistake in the input."""


def require_new(path: Path) -> None:
    """Makes the file's directory, and refuses to replace a result."""
    if path.exists():
        raise ValidationError(f"{path} exists; delete it, or name another directory")
    path.parent.mkdir(parents=True, exist_ok=True)


def save(path: Path, record: Record) -> None:
    """Replaces the file in one step. In an .npz, the arrays are members and all else is JSON in the member `header`."""
    arrays: Record = {key: value for key, value in record.items() if isinstance(value, np.ndarray)}
    header = {
        "format": FORMAT,
        "version": VERSION,
        "date": datetime.date.today().isoformat(),
        "versions": {"openmm": openmm.version.short_version, "openmmpolar": openmmpolar.__version__},
        **{key: value for key, value in record.items() if key not in arrays},
    }
    text = json.dumps(header, indent=1) + "\n"
    with write_atomically(path) as file:
        if path.suffix == ".npz":
            np.savez_compressed(file, header=text, **arrays)
        else:
            file.write(text.encode())


def load(path: Path) -> Record:
    """What save() was given, with the header's fields."""
    if not path.is_file():
        raise ValidationError(f"{path} is missing; docs/reference/validation.md lists the command that makes it")
    try:
        record = _read_archive(path) if path.suffix == ".npz" else json.loads(path.read_bytes())
        kind = record["format"], record["version"]
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise ValidationError(f"{path} is damaged, or is no result of a validation ({error})") from error
    if kind != (FORMAT, VERSION):
        raise ValidationError(f"{path} has the format {kind[0]} {kind[1]}, not {FORMAT} {VERSION}")
    return record


def _read_archive(path: Path) -> Record:
    with path.open("rb") as file, np.load(file) as archive:
        return {**json.loads(str(archive["header"])), **{name: archive[name] for name in archive if name != "header"}}
