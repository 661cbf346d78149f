"""The command line of the benchmark."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from . import comparison, report, runner, startup
from .cases import BenchmarkError, Case, add_case_options, fastest_platform, parse_case

#: A run that names neither a case nor an integrator has these cases.
DEFAULT_CASES = ("water", "water,integrator=polar", "water,timestep=8")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the arguments of ``python -m openmmpolar benchmark``."""
    parser.add_argument(
        "cases",
        nargs="*",
        metavar="CASE",
        help="water, water:ATOMS, dhfr or a PDB file. Options for this case alone follow after commas, as in "
        f"dhfr,barostat,timestep=8. Default: {' '.join(DEFAULT_CASES)}",
    )
    add = parser.add_argument
    add("--json", type=Path, metavar="FILE", help="write the results to this file")
    add("--compare", type=Path, metavar="OLD", help="name what is slower than in this file, and exit with 1 if any is")
    add("--results", type=Path, metavar="NEW", help="with --compare: take the new results from this file; run nothing")
    add("--cache", type=Path, metavar="DIR", help="keep built Systems and equilibrated frames here")
    add("--prepare", action="store_true", help="only fill the cache")
    add("--jobs", type=int, default=1, help="cases to set up at once; they are still timed one by one (default: 1)")
    add_case_options(parser)


def main(args: argparse.Namespace) -> int:
    """Returns 0 on success, 1 if a case failed or became slower, and 2 for bad input."""
    try:
        _check_arguments(args)
        old = comparison.read_timings(args.compare) if args.compare else None
        if old is not None and args.results:
            return _print_comparison(old, comparison.read_timings(args.results))
        cases = _parse_cases(args)
        if old is not None:
            comparison.require_common_case(old, [case.name for case in cases])
        with tempfile.TemporaryDirectory() as scratch:
            results = _run(cases, args.cache or Path(scratch), args)
        slower = old is not None and _print_comparison(old, comparison.timings_of(report.create_report(results)))
        return int(slower or any(result["errors"] for result in results))
    except BenchmarkError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


def _check_arguments(args: argparse.Namespace) -> None:
    if args.jobs < 1:
        raise BenchmarkError(f"--jobs is {args.jobs}; give at least 1")
    if args.results and (not args.compare or args.cases or args.json):
        raise BenchmarkError("--results runs nothing: give it --compare, and neither cases nor --json")
    if args.prepare and (not args.cache or args.compare or args.json):
        raise BenchmarkError("--prepare times nothing: give it --cache, and neither --compare nor --json")
    if args.json:
        if args.compare and args.json.resolve() == args.compare.resolve():
            raise BenchmarkError(f"--json would overwrite {args.compare}, which --compare reads; choose another file")
        if args.json.is_dir() or not os.access(args.json if args.json.exists() else args.json.parent, os.W_OK):
            raise BenchmarkError(f"cannot write {args.json}; name a file in a directory that exists")


def _parse_cases(args: argparse.Namespace) -> list[Case]:
    defaults = argparse.Namespace(**{**vars(args), "platform": args.platform or fastest_platform()})
    has_dynamics = any(getattr(args, name, None) for name in ("integrator", "timestep", "hydrogen_mass"))
    cases = [parse_case(text, defaults) for text in args.cases or (["water"] if has_dynamics else DEFAULT_CASES)]
    name, count = Counter(case.name for case in cases).most_common(1)[0]
    if count > 1:
        raise BenchmarkError(f"the case '{name}' is given {count} times; give each once")
    return cases


def _run(cases: list[Case], cache: Path, args: argparse.Namespace) -> list[dict[str, Any]]:
    results: list[dict[str, Any]] = []

    def save(latest: list[dict[str, Any]]) -> None:
        if args.json:
            report.write_report(report.create_report(results + latest), args.json)

    def finish(latest: list[dict[str, Any]]) -> None:
        save(latest)
        results.extend(latest)
        for result in latest:
            print(report.format_case(result), flush=True)

    stepping = [case for case in cases if not case.startup]
    baselines: runner.Baselines = {}
    for start in range(0, len(stepping), args.jobs):
        batch = stepping[start : start + args.jobs]
        finish(runner.fill_cache(batch, cache) if args.prepare else runner.run_cases(batch, cache, baselines, save))
    if not args.prepare:
        finish(startup.run_cases([case for case in cases if case.startup], args.jobs))
    return results


def _print_comparison(old: dict[str, comparison.CaseTimings], new: dict[str, comparison.CaseTimings]) -> int:
    regressions, notes = comparison.compare(old, new)
    for line in [f"Note: {note}" for note in notes] + [f"SLOWER: {regression}" for regression in regressions]:
        print(line)
    if not regressions:
        print(f"Nothing slowed by {comparison.THRESHOLD:.0%} or more beyond the spread.")
    return int(bool(regressions))
