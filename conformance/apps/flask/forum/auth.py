from flask import Blueprint, request, session
from flask_jwt_extended import create_access_token
from flask_login import fresh_login_required, login_user

from .models import User

bp = Blueprint("auth", __name__)


@bp.get("/login")
def login_form():
    return "handler-ran"


@bp.post("/login")
def login():
    form = request.get_json()
    user = User.get(form.get("username"))
    if user is None or not user.check_password(form.get("password", "")):
        return {"result": "handler-ran", "error": "Wrong name or password"}, 401
    login_user(user)
    session["member_id"] = user.id
    return {"result": "handler-ran", "token": create_access_token(user.id, additional_claims={"role": user.role})}


@bp.put("/password")
@fresh_login_required
def change_password():
    return "handler-ran"
