from fastapi import APIRouter, Depends
from fastapi_utils.cbv import cbv

from app.deps import get_current_user, get_staff_user, require_role
from app.models import Role, User

router = APIRouter()
desk = APIRouter()
leaflets = APIRouter()


class BaseController:
    user: User = Depends(get_current_user)


@cbv(router)
class LoanController(BaseController):
    @router.get("/current")
    async def current(self):
        return "handler-ran"

    @router.post("/{loan_id}/extend", dependencies=[Depends(require_role(Role.EDITOR))])
    async def extend(self, loan_id: int):
        return "handler-ran"


@cbv(desk)
class OverdueController:
    def __init__(self, staff: User = Depends(get_staff_user)):
        self.staff = staff

    @desk.get("/overdue")
    async def overdue(self):
        return "handler-ran"


@cbv(leaflets)
class TermsController:
    @leaflets.get("/terms")
    async def terms(self):
        return "handler-ran"
