from flask import abort
from flask_login import current_user, login_required


def page(**_):
    return "handler-ran"


def drafts(user_id):
    if current_user.id != user_id:
        abort(403)
    return "handler-ran"


def init_app(app):
    app.add_url_rule("/", "index", page)
    app.add_url_rule("/members/join", "join", page)
    app.add_url_rule("/members/directory", "directory", page)
    app.add_url_rule("/membership", "membership", page)
    app.add_url_rule("/administrators", "administrators", page)
    app.add_url_rule("/files/<path:name>", endpoint="files", view_func=login_required(page))
    app.add_url_rule("/users/<user_id>/drafts", view_func=login_required(drafts))
