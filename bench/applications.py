"""The applications of the corpus, as folders of source."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

LABELS = Path(__file__).resolve().parent / "corpus"


class Unavailable(Exception):
    """The application could not be exported or scanned."""


def describe(name: str, labels: Path = LABELS) -> dict[str, Any]:
    try:
        app: dict[str, Any] = json.loads((labels / f"{name}.json").read_text())
    except OSError as error:
        raise Unavailable(f"no application is called {name}: {error}") from error
    return app


def folder_of(app: dict[str, Any]) -> Path:
    return export(app["repo"], app["commit"]) / str(app["root"])


def export(repo: str, commit: str) -> Path:
    """The commit's files, written once into the cache folder."""
    cache = Path(os.environ.get("CORPUS_CACHE", Path(tempfile.gettempdir(), "whocan-corpus")))
    tree = cache / f"{repo.replace('/', '+')}@{commit[:12]}{'-parent' if commit.endswith('^') else ''}"
    if tree.is_dir():
        return tree
    clones = Path(os.environ.get("CORPUS_CLONES", "."))
    places = [clones / repo.replace("/", "+") / "repo", clones / repo]
    clone = next((p for p in places if p.is_dir()), None)
    if clone is None:
        raise Unavailable(f"no clone of {repo} under CORPUS_CLONES")
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        env = {**os.environ, "GIT_INDEX_FILE": f"{scratch}/index", "GIT_NO_LAZY_FETCH": "1"}
        git = ["git", "-C", str(clone), f"--work-tree={scratch}"]
        if subprocess.run([*git, "read-tree", commit], env=env, capture_output=True, check=False).returncode:
            raise Unavailable(f"the clone of {repo} lacks {commit}")
        # A partial clone may lack its largest files; the rest is still written.
        subprocess.run([*git, "checkout-index", "-a", f"--prefix={scratch}/tree/"], env=env, capture_output=True, check=False)
        shutil.move(f"{scratch}/tree", tree)
    return tree
