"""Serves the FastAPI application in app/main.py."""

import re
import socket
import threading
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import bcrypt
import uvicorn
from fastapi.routing import APIRoute, iter_route_contexts
from launcher import ROUTE_HEADER, announce_and_wait, create_users, report_route
from starlette.routing import Mount, compile_path

CHEAPEST_HASH = 4


def routes(app: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each route with its whole path, without the documentation's own."""
    for route in iter_route_contexts(app.routes):
        if isinstance(route.original_route, Mount):
            yield from routes(route.original_route, prefix + route.path)
        elif isinstance(route.original_route, APIRoute):
            yield prefix + route.path, route


def template(path: str) -> str:
    """Spell a path as a scan does, with {name} and {*name}."""
    return re.sub(r"\{(\w+):path\}", r"{*\1}", path)


def watched(app: Any) -> Any:
    """Name the route in each answer. One function may serve several paths."""
    table = [(path, compile_path(path)[0], r.endpoint) for path, r in routes(app)]

    async def serve(scope: Any, receive: Any, send: Any) -> None:
        async def send_with_route(message: Any) -> None:
            if message["type"] == "http.response.start":
                for path, pattern, endpoint in table:
                    if endpoint == scope.get("endpoint") and pattern.match(
                        scope["path"]
                    ):
                        header = (ROUTE_HEADER.encode(), template(path).encode())
                        message["headers"] = [*message["headers"], header]
                        break
            await send(message)

        await app(scope, receive, send_with_route)

    return serve


def main() -> None:
    """Create the users, list the routes and serve."""
    salt = bcrypt.gensalt(CHEAPEST_HASH)
    keys = create_users(lambda text: bcrypt.hashpw(text.encode(), salt).decode())
    app = import_module("app.main").app
    for path, route in routes(app):
        report_route(route.methods, template(path))

    # asyncio turns Nagle's algorithm off only on sockets that name TCP.
    listener = socket.socket(proto=socket.IPPROTO_TCP)
    listener.bind(("127.0.0.1", 0))
    listener.listen()
    server = uvicorn.Server(
        uvicorn.Config(watched(app), access_log=False, lifespan="off")
    )
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()
    announce_and_wait(listener.getsockname()[1], keys)


if __name__ == "__main__":
    main()
