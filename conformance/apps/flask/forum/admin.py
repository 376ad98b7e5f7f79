from flask import Blueprint, abort, g

from .guards import load_member
from .models import ADMIN

bp = Blueprint("admin", __name__, url_prefix="/admin")
billing = Blueprint("billing", __name__, url_prefix="/billing")
reports = Blueprint("reports", __name__, url_prefix="/reports")

bp.before_app_request(load_member)


@bp.get("/")
def overview():
    return "handler-ran"


@bp.before_request
def restrict_to_admins():
    if g.member is None or g.member.role != ADMIN:
        abort(403)


@billing.before_request
def restrict_to_staff():
    if not (g.member and g.member.is_admin):
        return "Staff only", 403


@billing.post("/refunds")
def refund():
    return "handler-ran"


@reports.get("/daily")
def daily():
    return "handler-ran"


bp.register_blueprint(billing)
bp.register_blueprint(reports, url_prefix="/stats")
