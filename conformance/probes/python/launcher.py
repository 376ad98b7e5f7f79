"""What the Flask and FastAPI launchers share: users, signing in, and the line protocol.

A launcher runs in the application's folder. It reads the identities as one line
of JSON, and exits when its input closes.
"""

import json
import os
import secrets
import sqlite3
import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

ROUTE_HEADER = "X-Probe-Route"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
FLAG = "is_admin"
PASSWORD = secrets.token_hex()


def create_users(hash_password: Callable[[str], str]) -> dict[str, str]:
    """Fill a new database at $DATABASE, and return each user's API key."""
    os.environ["SECRET_KEY"] = secrets.token_hex()
    password_hash = hash_password(PASSWORD)
    keys = {}
    with closing(sqlite3.connect(os.environ["DATABASE"])) as db, db:
        db.executescript(Path("schema.sql").read_text())
        for identity in json.loads(sys.stdin.readline()):
            if identity["SignedIn"]:
                name, roles = identity["Name"], identity["Roles"] or []
                role = next((role for role in roles if role != FLAG), "member")
                keys[name] = secrets.token_hex()
                db.execute(
                    "INSERT INTO users (id, password_hash, api_key, role, is_admin)"
                    " VALUES (?, ?, ?, ?, ?)",
                    (name, password_hash, keys[name], role, FLAG in roles),
                )
    return keys


def report_route(methods: Iterable[str], template: str) -> None:
    """Print a route, once for each of its methods that the tests try."""
    for method in methods:
        if method in METHODS:
            print("route", method, template, sep="\t")


def sign_in(port: int, name: str) -> dict[str, str]:
    """Call the application's own login route, and return the headers to send."""
    body = json.dumps({"username": name, "password": PASSWORD})
    # Flask-Login takes a session to be stale if the user agent changes.
    headers = {"User-Agent": "probe", "Content-Type": "application/json"}
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("POST", "/login", body, headers)
        response = connection.getresponse()
        text = response.read().decode()
    if response.status != 200:
        raise RuntimeError(f"{name} cannot sign in: {response.status} {text}")
    headers["Authorization"] = "Bearer " + json.loads(text)["token"]
    if cookies := response.headers.get_all("Set-Cookie"):
        headers["Cookie"] = "; ".join(cookie.split(";")[0] for cookie in cookies)
    return headers


def announce_and_wait(port: int, keys: dict[str, str]) -> None:
    """Print each user's credentials and the port, then wait for the input to close."""
    for user, key in keys.items():
        for name, value in {**sign_in(port, user), "X-API-Key": key}.items():
            print("header", user, name, value, sep="\t")
    print("ready", port, sep="\t", flush=True)
    sys.stdin.read()
