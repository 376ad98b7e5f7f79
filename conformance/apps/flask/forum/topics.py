from flask import Blueprint, abort, request
from flask.views import MethodView
from flask_login import current_user, login_required

from .guards import admin_required, require_role, roles_accepted, staff_only
from .models import ADMIN, EDITOR

# The prefix given at registration replaces this one.
bp = Blueprint("topics", __name__, url_prefix="/threads")


@bp.route("/", methods=["GET", "POST"])
def index():
    if request.method == "POST" and not current_user.is_authenticated:
        abort(401)
    return "handler-ran"


@bp.post("/<int:topic_id>/pin")
@login_required
@roles_accepted(EDITOR, ADMIN)
def pin(topic_id):
    return "handler-ran"


# The route is registered before the guard wraps the function.
@login_required
@bp.post("/<int:topic_id>/lock")
def lock(topic_id):
    return "handler-ran"


@bp.get("/trending", endpoint="trending")
@login_required
@bp.get("/popular")
def popular():
    return "handler-ran"


@bp.get("/flagged")
@admin_required
def flagged():
    return "handler-ran"


class Topic(MethodView):
    def get(self, topic_id):
        return "handler-ran"

    @login_required
    def put(self, topic_id):
        return "handler-ran"

    def delete(self, topic_id):
        require_role(ADMIN)
        return "handler-ran"


class Subscription(MethodView):
    decorators = [login_required]

    def get(self, topic_id):
        return "handler-ran"

    @staff_only
    def delete(self, topic_id):
        return "handler-ran"


bp.add_url_rule("/<int:topic_id>", view_func=Topic.as_view("topic"))
bp.add_url_rule("/<int:topic_id>/subscription", view_func=Subscription.as_view("subscription"))
