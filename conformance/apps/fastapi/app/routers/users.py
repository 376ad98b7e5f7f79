from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException

from app.deps import CurrentUser, get_staff_user
from app.models import User

router = APIRouter()


@router.post("")
async def register():
    return "handler-ran"


@router.get("")
async def list_users(staff: Annotated[User, Depends(get_staff_user)]):
    return "handler-ran"


@router.api_route("/me", methods=["GET", "PATCH"])
async def me(user: CurrentUser):
    return "handler-ran"


async def history(user_id: str, user: CurrentUser):
    if user.id != user_id and not user.is_admin:
        raise HTTPException(status_code=403)
    return "handler-ran"


router.add_api_route("/{user_id}/history", history, methods=["GET"])
