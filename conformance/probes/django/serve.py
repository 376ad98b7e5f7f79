"""Serves a Django project on a free port, with users, sessions and a list of its routes.

It reads the identities as one line of JSON, and exits when its input closes.
"""

import json
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from wsgiref.simple_server import make_server
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve
from django.urls.converters import PathConverter
from django.utils.regex_helper import normalize

METHODS = ("get", "post", "put", "patch", "delete")
FLAGS = ("is_staff", "is_superuser")
LIBRARY_VIEWS = ("django.contrib.admin.", "rest_framework.routers")
CSRF_TOKEN = "c" * 32


def chains(resolver: Any) -> Iterator[list[Any]]:
    """Yield each URL pattern, after the includes that lead to it."""
    for entry in resolver.url_patterns:
        if not isinstance(entry, URLResolver):
            yield [entry]
        elif entry.app_name != "admin":
            yield from ([entry, *chain] for chain in chains(entry))


def template(chain: list[Any]) -> str:
    """Spell a route in its longest form, by the means that reverse() uses."""
    route = "/"
    for entry in chain:
        forms = normalize(entry.pattern.regex.pattern)
        text, names = max(forms, key=lambda form: len(form[0]))
        for name in names:
            rest = isinstance(entry.pattern.converters.get(name), PathConverter)
            text = text.replace(f"%({name})s", f"{{{'*' * rest}{name}}}")
        route += text
    return route


def methods(view: Any) -> list[str]:
    """List what a view serves. Only calling a plain function can tell that."""
    cls = getattr(view, "cls", None) or getattr(view, "view_class", None)
    if cls is None:
        return ["ANY"]
    served = getattr(view, "actions", None) or dir(cls)
    return [m.upper() for m in METHODS if m in served and m in cls.http_method_names]


def report_routes() -> None:
    """Print the routes, without those of libraries and DRF's format suffixes."""
    for chain in chains(get_resolver()):
        view, route = chain[-1].callback, template(chain)
        if not view.__module__.startswith(LIBRARY_VIEWS) and "{format}" not in route:
            for method in methods(view):
                print("route", method, route, sep="\t")


def sign_in(identity: dict[str, Any]) -> str:
    """Create a user and return the key of a session. A role is a flag or a group."""
    roles = identity["Roles"] or []
    flags = {flag: flag in roles for flag in FLAGS}
    user = get_user_model().objects.create_user(identity["Name"], **flags)
    for name in set(roles) - set(FLAGS):
        user.groups.add(user.groups.model.objects.get_or_create(name=name)[0])
    for name in identity["Permissions"] or []:
        label, codename = name.split(".")
        known = user.user_permissions.model.objects
        permission = known.get(content_type__app_label=label, codename=codename)
        user.user_permissions.add(permission)
    client = Client()
    client.force_login(user)
    return str(client.cookies[settings.SESSION_COOKIE_NAME].value)


def report_credentials(identity: dict[str, Any]) -> None:
    """Print the headers that an identity sends."""
    cookie = f"{settings.CSRF_COOKIE_NAME}={CSRF_TOKEN}"
    if identity["SignedIn"]:
        cookie += f"; {settings.SESSION_COOKIE_NAME}={sign_in(identity)}"
    print("header", identity["Name"], "Cookie", cookie, sep="\t")
    print("header", identity["Name"], "X-CSRFToken", CSRF_TOKEN, sep="\t")


def watched(application: WSGIApplication) -> WSGIApplication:
    """Name the route in each answer, say whether it wrote, and undo the writes."""

    def serve(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        route = template(resolve(environ["PATH_INFO"]).tried[-1])
        extra = {"X-Probe-Route": route}

        def note_write(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
            if sql.startswith(("INSERT", "UPDATE", "DELETE")):
                extra["X-Probe-Wrote"] = "true"
            return execute(sql, *rest)

        def start_with_extra(
            status: str, headers: list[tuple[str, str]], exc_info: Any = None
        ) -> Callable[[bytes], object]:
            return start(status, [*headers, *extra.items()], exc_info)

        with transaction.atomic(), connection.execute_wrapper(note_write):
            response = application(environ, start_with_extra)
            transaction.set_rollback(True)
        return response

    return serve


def main() -> None:
    """Set the project up in an empty database, and serve it."""
    identities = json.loads(sys.stdin.readline())
    settings.DATABASES["default"]["NAME"] = ":memory:"
    application = get_wsgi_application()
    # The database lasts only as long as this thread's connection.
    request_started.disconnect(close_old_connections)
    request_finished.disconnect(close_old_connections)
    call_command("migrate", verbosity=0)
    for identity in identities:
        report_credentials(identity)
    report_routes()

    with make_server("127.0.0.1", 0, watched(application)) as server:

        def stop_at_end_of_input() -> None:
            sys.stdin.read()
            server.shutdown()

        threading.Thread(target=stop_at_end_of_input, daemon=True).start()
        print("ready", server.server_port, sep="\t", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
