import os

from flask import Flask

from .extensions import jwt, login_manager


def create_app():
    app = Flask(__name__, static_folder=None)
    app.config["SECRET_KEY"] = os.environ.get("SECRET_KEY", "development-only")
    app.config["DATABASE"] = os.environ.get("DATABASE", "forum.sqlite3")
    # Lets the errors of JWT-Extended pass through Flask-RESTful and RESTX to their handlers.
    app.config["PROPAGATE_EXCEPTIONS"] = True
    login_manager.init_app(app)
    jwt.init_app(app)

    from . import admin, auth, hooks, pages, topics
    from .api import restful, restx, tokens
    from .guards import guard_members_area

    app.before_request(guard_members_area)
    pages.init_app(app)
    for blueprint in (auth.bp, admin.bp, hooks.bp, restful.bp, restx.bp):
        app.register_blueprint(blueprint)
    app.register_blueprint(topics.bp, url_prefix="/topics")
    app.register_blueprint(tokens.bp, url_prefix="/api/v1")
    return app
