from flask import Blueprint
from flask_jwt_extended import get_jwt_identity, jwt_required

from ..guards import claim_required

bp = Blueprint("tokens", __name__)


@bp.get("/me")
@jwt_required()
def me():
    return {"result": "handler-ran", "id": get_jwt_identity()}


@bp.get("/feed")
@jwt_required(optional=True)
def feed():
    return {"result": "handler-ran", "id": get_jwt_identity()}


@bp.post("/announcements")
@claim_required("editor")
def announce():
    return {"result": "handler-ran"}
