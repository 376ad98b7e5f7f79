#!/usr/bin/env python3
"""Time whocan beside ripgrep and route-detect on the corpus. docs/measurements.md has the method."""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from applications import Unavailable, describe, folder_of

APPS = ["forgejo", "jellyfin", "daytona", "paperless", "dependency-track"]
MOST_TIMES_RIPGREP, LEAST_TIMES_FASTER, MOST_MEGABYTES, MOST_DIFF, MOST_START = 8, 20, 300, 1.5, 0.020


@dataclass
class Cost:
    seconds: float
    cores: float
    megabytes: float


def measure(command: list[str]) -> Cost:
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors) as process:
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        if status != 0:
            errors.seek(0)
            raise Unavailable(f"{' '.join(command)} failed: {errors.read().decode(errors='replace')[-300:]}")
    return Cost(seconds, (usage.ru_utime + usage.ru_stime) / seconds, usage.ru_maxrss / 1024)


def in_turns(commands: dict[str, list[str]], rounds: int) -> dict[str, Cost]:
    """The median time and the highest peak of each command. They take turns, so that each meets the same noise."""
    runs = [{name: measure(command) for name, command in commands.items()} for _ in range(rounds)]
    return {
        name: Cost(
            statistics.median(run[name].seconds for run in runs),
            statistics.median(run[name].cores for run in runs),
            max(run[name].megabytes for run in runs),
        )
        for name in commands
    }


def commit_with_one_change(folder: Path, copy: Path, language: str) -> None:
    """Makes a repository of two commits, of which the second adds a line to the largest file of the language."""
    shutil.copytree(folder, copy, symlinks=True)
    git = ["git", "-C", str(copy), "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for words in (["init"], ["add", "--force", "."], ["commit", "-m", "before"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    suffixes = {"csharp": ".cs", "python": ".py", "typescript": ".ts", "javascript": ".js", "ruby": ".rb"}
    changed = max(copy.rglob("*" + suffixes.get(language, "." + language)), key=lambda file: file.lstat().st_size)
    changed.write_bytes(changed.read_bytes() + b"\n")
    subprocess.run([*git, "commit", "-am", "after"], check=True, capture_output=True)


def compare(name: str, args: argparse.Namespace) -> dict[str, Cost]:
    app = describe(name)
    folder = folder_of(app)
    with tempfile.TemporaryDirectory() as scratch:
        commit_with_one_change(folder, Path(scratch, "app"), app["language"])
        commands = {
            "ripgrep": ["rg", "-c", "-i", "authoriz|permission|route", str(folder)],
            "scan": [args.whocan, "scan", str(folder), "--format", "json"],
            "diff": [args.whocan, "diff", "HEAD^", "HEAD", "-C", f"{scratch}/app"],
        }
        if args.route_detect:
            offline = ["--metrics", "off", "--disable-version-check"]
            commands["route-detect"] = ["semgrep", *offline, "--quiet", "--json", "--config", args.rules, str(folder)]
        measure(commands["ripgrep"])  # Brings the files into memory for all.
        return in_turns(commands, args.rounds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*", default=APPS, help="names in the corpus")
    parser.add_argument("--whocan", default="whocan", help="the program to time")
    parser.add_argument("--rounds", type=int, default=3, help="runs of each command (3)")
    parser.add_argument("--route-detect", action=argparse.BooleanOptionalAction, default=True)
    args = parser.parse_args()
    for tool in [args.whocan, "rg", "git", *(["routes", "semgrep"] if args.route_detect else [])]:
        if shutil.which(tool) is None:
            raise Unavailable(f"{tool} is not installed")
    if args.route_detect:
        args.rules = subprocess.run(["routes", "which", "all"], capture_output=True, text=True, check=True).stdout.strip()

    print(f"{'app':18}{'scan s':>8}{'cores':>7}{'MB':>6}{'x ripgrep':>11}{'route-detect x':>16}{'diff x':>8}")
    totals: dict[str, float] = {}
    short: list[str] = []
    for name in args.apps:
        costs = compare(name, args)
        for tool, cost in costs.items():
            totals[tool] = totals.get(tool, 0) + cost.seconds
        scan = costs["scan"]
        rival = f"{costs['route-detect'].seconds / scan.seconds:.1f}" if args.route_detect else "-"
        over_ripgrep, diff = scan.seconds / costs["ripgrep"].seconds, costs["diff"].seconds / scan.seconds
        print(f"{name:18}{scan.seconds:8.2f}{scan.cores:7.1f}{scan.megabytes:6.0f}{over_ripgrep:11.0f}{rival:>16}{diff:8.2f}", flush=True)
        short += [f"memory of {name}"] * (scan.megabytes >= MOST_MEGABYTES) + [f"diff of {name}"] * (diff > MOST_DIFF)

    start = in_turns({"": [args.whocan, "--version"]}, 101)[""].seconds
    print("seconds in all: " + ", ".join(f"{tool} {seconds:.2f}" for tool, seconds in totals.items()))
    print(f"scan is {totals['scan'] / totals['ripgrep']:.0f} times ripgrep; --version takes {1000 * start:.1f} ms")
    short += ["ripgrep"] * (totals["scan"] > MOST_TIMES_RIPGREP * totals["ripgrep"]) + ["start"] * (start >= MOST_START)
    if args.route_detect:
        print(f"route-detect is {totals['route-detect'] / totals['scan']:.1f} times scan")
        short += ["route-detect"] * (totals["route-detect"] < LEAST_TIMES_FASTER * totals["scan"])
    print(f"short: {', '.join(short) or 'none'}")
    return 1 if short else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Unavailable as problem:
        sys.exit(str(problem))
