#!/usr/bin/env python3
"""Score whocan against labelled real applications. corpus/README.md has the method."""

from __future__ import annotations

import argparse
import csv
import json
import re
import subprocess
import sys
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from applications import LABELS, Unavailable, describe, export, folder_of

Row = dict[str, Any]  # one label, or one endpoint of a report
STRENGTH = ["public", "unknown", "authenticated", "restricted", "denied"]
GUARDED = STRENGTH[2:]
ACCEPTED = {"protected": ["authenticated", "restricted"], "denied": GUARDED}
IMPLICIT_METHODS = {"HEAD", "OPTIONS", "TRACE", "CONNECT"}


@dataclass
class Share:
    hits: int = 0
    total: int = 0

    def add(self, hit: bool) -> None:
        self.hits += hit
        self.total += 1

    @property
    def percent(self) -> float | None:
        return 100 * self.hits / self.total if self.total else None


@dataclass
class Score:
    found: Share = field(default_factory=Share)
    real: Share = field(default_factory=Share)
    access: Share = field(default_factory=Share)
    roles: Share = field(default_factory=Share)
    false_safe: int = 0
    overrated: int = 0
    errors: list[str] = field(default_factory=list)


def shape(route: str) -> str:
    """A route without what two spellings of it may differ in: parameter names, case, a final slash."""
    return re.sub(r"\{[^/]*?\}", "{}", route).lower().rstrip("/") or "/"


def role_key(role: str) -> str:
    return re.sub(r"[^a-z0-9]", "", re.sub(r"^role_", "", role.strip().lower()))


def same_method(a: str, b: str) -> bool:
    return a == b or "ANY" in (a, b)


def agrees(label: str, reported: str | None) -> bool:
    return reported in ACCEPTED.get(label, [label])


def weakest(endpoints: list[Row]) -> str | None:
    """The verdict on a route that several rows describe: a caller needs only the easiest way in."""
    return min((e["access"] for e in endpoints), key=STRENGTH.index, default=None)


def roles_agree(label: Row, endpoint: Row) -> bool:
    wanted = {role_key(r) for r in label["roles"].split(",")}
    got = {role_key(r) for r in (endpoint.get("roles") or []) + (endpoint.get("permissions") or [])}
    return wanted <= got and len(got - wanted) <= 2


def endpoints_of(report: Row) -> list[Row]:
    rows = report["evidence"]["access_control_matrix"]["endpoints"] or []
    return [e for e in rows if e["method"] not in IMPLICIT_METHODS]


def matching(rows: list[Row], method: str) -> list[Row]:
    return [r for r in rows if r["method"] == method] or [r for r in rows if same_method(r["method"], method)]


def by_shape(rows: list[Row]) -> dict[str, list[Row]]:
    index: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        index[shape(row["route"])].append(row)
    return index


def compare(labels: list[Row], endpoints: list[Row], scope: list[str]) -> Score:
    score, reported, labelled = Score(), by_shape(endpoints), by_shape(labels)
    for label in labels:
        name = f"{label['method']} {label['route']} ({label['at']})"
        hits = matching(reported[shape(label["route"])], label["method"])
        if label["access"] == "any" or (not hits and "inherited-verb" in label["via"]):
            continue
        score.found.add(bool(hits))
        if not hits:
            score.errors.append(f"missed      {name}")
        said = weakest(hits)
        right = agrees(label["access"], said)
        score.access.add(right)
        if label["access"] == "public" and said in GUARDED:
            score.false_safe += 1
            score.errors.append(f"FALSE-SAFE  {name}: is public, reported {said}")
        elif label["access"] == "authenticated" and said in ("restricted", "denied"):
            score.overrated += 1
            score.errors.append(f"overrated   {name}: any signed-in user can call it, reported {said}")
        elif hits and not right:
            score.errors.append(f"access      {name}: is {label['access']}, reported {said}")
        if label["access"] == "restricted" and label["roles"]:
            named = any(roles_agree(label, e) for e in hits)
            score.roles.add(named)
            if right and not named:
                score.errors.append(f"roles       {name}: needs {label['roles']}")
    prefixes = [shape(p).rstrip("/") + "/" for p in scope]
    for endpoint in endpoints:
        route = shape(endpoint["route"])
        if endpoint.get("origin") == "framework" or not any((route + "/").startswith(p) for p in prefixes):
            continue
        real = bool(matching(labelled[route], endpoint["method"]))
        score.real.add(real)
        if not real:
            score.errors.append(f"false route {endpoint['method']} {endpoint['route']}")
    return score


def scan(whocan: str, folder: Path, config: dict[str, str]) -> Row:
    settings = [word for key, value in config.items() for word in ("--set", f"{key}={value}")]
    try:
        command = [whocan, "scan", str(folder), "--format", "json", *settings]
        run = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
        report: Row = json.loads(run.stdout)
        return report
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unavailable(str(error)) from error
    except json.JSONDecodeError as error:
        raise Unavailable(f"exit {run.returncode}, no JSON: {run.stderr.strip()[-200:]}") from error


def read_table(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def cell(percent: float | None) -> str:
    return "      -" if percent is None else f"{percent:7.1f}"


def score_apps(args: argparse.Namespace) -> bool:
    names = args.apps or sorted(p.stem for p in args.labels.glob("*.json"))
    print(f"{'app':22} rows  found   real access  roles false-safe overrated seconds")
    scores, short = [], []
    for name in names:
        app = describe(name, args.labels)
        labels = read_table(args.labels / f"{name}.tsv")
        endpoints: list[Row] = []
        seconds = 0.0
        try:
            folder = folder_of(app)
            start = time.monotonic()
            endpoints = endpoints_of(scan(args.whocan, folder, app.get("config", {})))
            seconds = time.monotonic() - start
        except Unavailable as error:
            print(f"{name}: {error}")
        s = compare(labels, endpoints, app["scope"])
        scores.append(s)
        shares = [s.found.percent, s.real.percent, s.access.percent, s.roles.percent]
        print(f"{name:22}{len(labels):5}{''.join(map(cell, shares))}{s.false_safe:11}{s.overrated:10}{seconds:8.2f}")
        if args.verbose:
            print("".join(f"    {line}\n" for line in s.errors), end="")
        floors = [args.routes, args.routes, args.access, args.roles]
        too_safe = s.false_safe or s.overrated > len(labels) // 50
        if too_safe or any(p is not None and p < floor for p, floor in zip(shares, floors)):
            short.append(name)
    means = []
    for column in ("found", "real", "access", "roles"):
        values = [p for s in scores if (p := getattr(s, column).percent) is not None]
        means.append(f"{column} {sum(values) / len(values):.1f}" if values else f"{column} -")
    false_safe = sum(s.false_safe for s in scores)
    print(f"mean of {len(names)}: {', '.join(means)}; false-safe {false_safe}; short: {' '.join(short) or 'none'}")
    return not short


def replay(whocan: str, fix: Row) -> tuple[bool, int | None]:
    """Whether both sides of a fix are read right, and the hole's rank among the endpoints that findings name."""

    def about(rows: list[Row]) -> list[Row]:
        return matching([r for r in rows if shape(r.get("route") or "") == shape(fix["route"])], fix["method"])

    before, after = (scan(whocan, export(fix["repo"], c) / fix["root"], {}) for c in (fix["fix"] + "^", fix["fix"]))
    seen = all(
        agrees(fix[side], weakest(about(endpoints_of(report))))
        for side, report in (("before", before), ("after", after))
    )
    rows = [e for f in before.get("findings") or [] for e in f.get("endpoints") or [f] if e.get("route")]
    ranked = list({(e["method"], e["route"]): e for e in rows}.values())
    named = about(ranked)
    return seen, ranked.index(named[0]) + 1 if named else None


def score_fixes(args: argparse.Namespace) -> bool:
    seen, warned = Share(), Share()
    for fix in read_table(args.labels / "fixes.tsv"):
        try:
            right, rank = replay(args.whocan, fix)
        except Unavailable as error:
            print(f"{fix['repo']}: {error}")
            right, rank = False, None
        seen.add(right)
        warned.add(rank is not None and rank <= 20)
        verdict = "seen " if right else "WRONG"
        print(f"{verdict} rank {rank or '-':>3}  {fix['repo']} {fix['fix'][:8]} {fix['method']} {fix['route']}")
    print(f"{seen.total} fixes: {seen.hits} read right before and after, {warned.hits} among the first 20 named before")
    return bool((seen.percent or 0) >= args.seen and (warned.percent or 0) >= args.warned)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*", help="names of label files; all by default")
    parser.add_argument("--whocan", default="whocan", help="the program to score")
    parser.add_argument("--labels", type=Path, default=LABELS)
    parser.add_argument("--fixes", action="store_true", help="replay fixes.tsv instead")
    parser.add_argument("--export", action="store_true", help="only print each application's folder")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every disagreement")
    for flag, floor in (("routes", 98), ("access", 95), ("roles", 90), ("seen", 80), ("warned", 60)):
        parser.add_argument(f"--{flag}", type=float, default=floor, help=f"lowest passing percentage ({floor})")
    args = parser.parse_args()
    if args.export:
        for name in args.apps or sorted(p.stem for p in args.labels.glob("*.json")):
            app = describe(name, args.labels)
            print(folder_of(app))
        return 0
    return 0 if (score_fixes if args.fixes else score_apps)(args) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Unavailable as problem:
        sys.exit(str(problem))
