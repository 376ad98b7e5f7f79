from flask import Blueprint
from flask_login import login_required
from flask_restx import Api, Namespace, Resource

from ..guards import roles_accepted, staff_only
from ..models import EDITOR

bp = Blueprint("restx", __name__, url_prefix="/api/v3")
api = Api(bp, doc=False, authorizations={"key": {"type": "apiKey", "in": "header", "name": "X-API-Key"}})

badges = Namespace("badges")
polls = Namespace("polls", decorators=[login_required])


@badges.route("")
class Badges(Resource):
    # This documents a requirement, and enforces none.
    @badges.doc(security="key")
    def get(self):
        return {"result": "handler-ran"}

    @staff_only
    def post(self):
        return {"result": "handler-ran"}


@polls.route("/<int:poll_id>")
class Poll(Resource):
    def get(self, poll_id):
        return {"result": "handler-ran"}

    @roles_accepted(EDITOR)
    def patch(self, poll_id):
        return {"result": "handler-ran"}


api.add_namespace(badges)
api.add_namespace(polls, path="/votes")
