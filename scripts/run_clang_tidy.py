"""Runs clang-tidy on C++ files, and exits with 1 if it finds anything.

Nearly all its time goes into the headers, so files with the same options are checked as one translation unit. A unit
that fails, be it only through names that clash, is split until single files remain. Only their findings count.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

GCC_ONLY_OPTION = re.compile(r" (-fpeel-loops|-fvect-cost-model=|--param=)\S*")
# Clang cannot read a header that GCC has precompiled.
PRECOMPILED_HEADER = re.compile(r" -include \S*cmake_pch\.hxx")
FILE_WITH_ERROR = re.compile(r"^(.+):\d+:\d+: error:", re.MULTILINE)


def check(files: list[Path], database: str) -> list[str]:
    """What clang-tidy says about each of the files that fails."""
    includes = [f"--extra-arg=-include{file}" for file in files[1:]]
    command = ["clang-tidy", "--quiet", "-p", database, "--extra-arg=-ferror-limit=0", *includes, str(files[0])]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 0:
        return []
    if len(files) == 1:
        return [result.stdout + result.stderr]
    blamed = {Path(name) for name in FILE_WITH_ERROR.findall(result.stdout)}.intersection(files)
    apart = sorted(blamed) if 0 < len(blamed) < len(files) else files[len(files) // 2 :]
    return check([file for file in files if file not in apart], database) + check(apart, database)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the directory with compile_commands.json")
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()

    entries = json.loads((args.build / "compile_commands.json").read_text(encoding="utf-8"))
    for entry in entries:
        entry["command"] = PRECOMPILED_HEADER.sub("", GCC_ONLY_OPTION.sub("", entry["command"]))
    options = {Path(entry["file"]): entry["command"].partition(" -o ")[0] for entry in entries}
    units = defaultdict(list)
    for file in sorted(path.resolve() for path in args.files):
        units[options.get(file, file)].append(file)

    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(args.jobs) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(entries), encoding="utf-8")
        largest_first = sorted(units.values(), key=len, reverse=True)
        findings = [text for texts in pool.map(lambda unit: check(unit, database), largest_first) for text in texts]
    print(*findings, sep="\n", end="")
    return int(bool(findings))


if __name__ == "__main__":
    sys.exit(main())
