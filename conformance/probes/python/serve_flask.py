"""Serves the Flask application that wsgi.py makes."""

import re
import threading
from importlib import import_module
from typing import Any
from wsgiref.simple_server import make_server

from flask import request
from launcher import ROUTE_HEADER, announce_and_wait, create_users, report_route
from werkzeug.security import generate_password_hash

LIBRARY_MODULES = ("flask.", "flask_restx.")


def template(rule: str) -> str:
    """Spell a rule as a scan does, with {name} and {*name}."""
    rule = re.sub(r"<path:(\w+)>", r"{*\1}", rule)
    return re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule)


def name_route(response: Any) -> Any:
    """Say in the answer which rule Flask chose."""
    if request.url_rule:
        response.headers[ROUTE_HEADER] = template(request.url_rule.rule)
    return response


def main() -> None:
    """Create the users, list the routes and serve."""
    keys = create_users(lambda text: generate_password_hash(text, "pbkdf2:sha256:1"))
    app = import_module("wsgi").app
    app.after_request(name_route)
    for rule in app.url_map.iter_rules():
        view = app.view_functions[rule.endpoint]
        if not getattr(view, "view_class", view).__module__.startswith(LIBRARY_MODULES):
            report_route(rule.methods, template(rule.rule))

    server = make_server("127.0.0.1", 0, app)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    announce_and_wait(server.server_port, keys)


if __name__ == "__main__":
    main()
