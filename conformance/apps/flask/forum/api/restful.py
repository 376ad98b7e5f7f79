from flask import Blueprint
from flask_jwt_extended import jwt_required
from flask_restful import Api, Resource

from ..guards import claim_required
from ..models import ADMIN

bp = Blueprint("restful", __name__, url_prefix="/api")
api = Api(bp, prefix="/v2")


class SignedInResource(Resource):
    method_decorators = [jwt_required()]


class Message(SignedInResource):
    def get(self, message_id=None):
        return {"result": "handler-ran"}


@api.resource("/tags")
class Tags(Resource):
    method_decorators = {"post": [claim_required(ADMIN)]}

    def get(self):
        return {"result": "handler-ran"}

    def post(self):
        return {"result": "handler-ran"}


api.add_resource(Message, "/messages", "/messages/<int:message_id>")
