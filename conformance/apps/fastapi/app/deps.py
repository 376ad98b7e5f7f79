from sqlite3 import Connection
from typing import Annotated

import jwt
from fastapi import Depends, Header, HTTPException, Request, Security, status
from fastapi.security import APIKeyHeader, HTTPBearer, OAuth2PasswordBearer, SecurityScopes

from app.config import settings
from app.db import find_user, find_user_by_key, get_db
from app.models import Role, User

oauth2_scheme = OAuth2PasswordBearer(tokenUrl="login")
lenient_bearer = HTTPBearer(auto_error=False)
key_header = APIKeyHeader(name="X-API-Key", auto_error=False)

Database = Annotated[Connection, Depends(get_db)]


def decode(token):
    try:
        return jwt.decode(token, settings.secret_key, algorithms=["HS256"])
    except jwt.InvalidTokenError:
        raise HTTPException(status.HTTP_401_UNAUTHORIZED, "Invalid token")


async def get_current_user(db: Database, token: Annotated[str, Depends(oauth2_scheme)]) -> User:
    user = find_user(db, decode(token)["sub"])
    if user is None:
        raise HTTPException(status.HTTP_401_UNAUTHORIZED, "Unknown user")
    return user


async def get_active_user(user: User = Depends(get_current_user)) -> User:
    if not user.active:
        raise HTTPException(400, "Inactive user")
    return user


async def get_optional_user(db: Database, credentials=Depends(lenient_bearer)) -> User | None:
    if credentials is None:
        return None
    return find_user(db, decode(credentials.credentials)["sub"])


CurrentUser = Annotated[User, Depends(get_active_user)]
MaybeUser = Annotated[User | None, Depends(get_optional_user)]


async def get_staff_user(user: CurrentUser) -> User:
    if not user.is_admin:
        raise HTTPException(status_code=403, detail="Staff only")
    return user


def require_role(role: Role):
    async def check_role(user: CurrentUser):
        if user.role != role:
            raise HTTPException(status_code=403)

    return check_role


class RoleChecker:
    def __init__(self, allowed):
        self.allowed = allowed

    async def __call__(self, user: CurrentUser):
        if user.role not in self.allowed:
            raise HTTPException(status_code=403)


async def check_scopes(required: SecurityScopes, token: str = Depends(oauth2_scheme)):
    granted = decode(token).get("scopes", [])
    for scope in required.scopes:
        if scope not in granted:
            raise HTTPException(status_code=403)


async def verify_api_key(db: Database, key: str | None = Security(key_header)):
    if not key or find_user_by_key(db, key) is None:
        raise HTTPException(status_code=401)


async def guard_internal_paths(request: Request, db: Database, x_api_key: str | None = Header(None)):
    if request.url.path.startswith("/internal/") and not find_user_by_key(db, x_api_key):
        raise HTTPException(status_code=401)


async def verify_admin(user: MaybeUser) -> bool:
    """This only looks like a guard: nothing reads what a dependency of a route returns."""
    return user is not None and user.is_admin
