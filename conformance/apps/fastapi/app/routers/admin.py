from fastapi import APIRouter, Depends

from app.deps import require_role
from app.models import Role

from .base import StaffRouter

router = APIRouter(prefix="/admin", dependencies=[Depends(require_role(Role.ADMIN))])
open_router = APIRouter(prefix="/admin")
fines = StaffRouter("/fines")
branches = APIRouter()


@router.get("/overview")
async def overview():
    return "handler-ran"


@open_router.get("/contact")
async def contact():
    return "handler-ran"


@fines.delete("/{fine_id}")
async def waive(fine_id: int):
    return "handler-ran"


@branches.get("/{branch_id}")
async def branch(branch_id: int):
    return "handler-ran"


router.include_router(fines)
router.include_router(branches, prefix="/branches")
