from flask import Blueprint

from .extensions import key_auth
from .models import ADMIN, EDITOR

# This shares the prefix of the admin blueprint, but not its hook.
bp = Blueprint("hooks", __name__, url_prefix="/admin/hooks")


@bp.get("/status")
@key_auth.login_required(optional=True)
def status():
    return "handler-ran"


@bp.post("/mail")
@key_auth.login_required
def mail():
    return "handler-ran"


@bp.post("/reindex")
@key_auth.login_required(role=[ADMIN, EDITOR])
def reindex():
    return "handler-ran"
