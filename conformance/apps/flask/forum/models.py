from flask_login import UserMixin
from werkzeug.security import check_password_hash

from .db import query_one

ADMIN = "admin"
EDITOR = "editor"


class User(UserMixin):
    def __init__(self, row):
        self.id = row["id"]
        self.password_hash = row["password_hash"]
        self.role = row["role"]
        self.is_admin = row["is_admin"]

    @classmethod
    def get(cls, user_id):
        row = query_one("SELECT * FROM users WHERE id = ?", user_id)
        return cls(row) if row else None

    @classmethod
    def by_api_key(cls, key):
        row = query_one("SELECT * FROM users WHERE api_key = ?", key)
        return cls(row) if row else None

    def check_password(self, password):
        return check_password_hash(self.password_hash, password)
