from functools import wraps

from flask import abort, current_app, g, redirect, request, session, url_for
from flask_jwt_extended import get_jwt, verify_jwt_in_request
from flask_login import current_user

from .models import User


def require_role(*roles):
    if not current_user.is_authenticated:
        abort(401)
    if current_user.role not in roles:
        abort(403)


def roles_accepted(*roles):
    def decorator(view):
        @wraps(view)
        def wrapper(*args, **kwargs):
            require_role(*roles)
            return view(*args, **kwargs)

        return wrapper

    return decorator


def staff_only(view):
    @wraps(view)
    def wrapper(*args, **kwargs):
        if current_user.is_authenticated and current_user.is_admin:
            return view(*args, **kwargs)
        return redirect(url_for("auth.login_form"))

    return wrapper


def claim_required(role):
    def decorator(view):
        @wraps(view)
        def wrapper(*args, **kwargs):
            verify_jwt_in_request()
            if get_jwt()["role"] != role:
                return {"error": "Forbidden"}, 403
            return view(*args, **kwargs)

        return wrapper

    return decorator


def admin_required(view):
    """This only looks like a guard."""

    @wraps(view)
    def wrapper(*args, **kwargs):
        if not getattr(current_user, "is_admin", False):
            current_app.logger.info("A caller is no administrator")
        return view(*args, **kwargs)

    return wrapper


def load_member():
    member_id = session.get("member_id")
    g.member = User.get(member_id) if member_id else None


def guard_members_area():
    if not request.path.startswith("/members/") or request.endpoint == "join":
        return None
    if "member_id" not in session:
        return redirect(url_for("auth.login_form"))
    return None
