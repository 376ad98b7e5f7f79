from enum import Enum

from pydantic import BaseModel


class Role(str, Enum):
    ADMIN = "admin"
    EDITOR = "editor"
    MEMBER = "member"


class User(BaseModel):
    id: str
    password_hash: str
    role: Role
    is_admin: bool
    active: bool


class Credentials(BaseModel):
    username: str = ""
    password: str = ""
