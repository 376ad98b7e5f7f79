import bcrypt
import jwt
from fastapi import APIRouter, HTTPException

from app.config import settings
from app.db import find_user
from app.deps import Database
from app.models import Credentials

router = APIRouter()


@router.post("/login")
async def login(form: Credentials, db: Database):
    user = find_user(db, form.username)
    if user is None or not bcrypt.checkpw(form.password.encode(), user.password_hash.encode()):
        raise HTTPException(401, {"result": "handler-ran", "error": "Wrong name or password"})
    token = jwt.encode({"sub": user.id, "scopes": [user.role.value]}, settings.secret_key)
    return {"result": "handler-ran", "token": token}
