from flask_httpauth import HTTPTokenAuth
from flask_jwt_extended import JWTManager
from flask_login import LoginManager

from .models import User

jwt = JWTManager()
key_auth = HTTPTokenAuth(header="X-API-Key")
login_manager = LoginManager()
login_manager.login_view = "auth.login_form"


@login_manager.user_loader
def load_user(user_id):
    return User.get(user_id)


@key_auth.verify_token
def verify_key(key):
    return User.by_api_key(key)


@key_auth.get_user_roles
def roles_of(user):
    return [user.role]
