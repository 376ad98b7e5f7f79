from fastapi import APIRouter, Depends

from app.deps import get_active_user, get_staff_user


class MemberRouter(APIRouter):
    def __init__(self, **kwargs):
        super().__init__(dependencies=[Depends(get_active_user)], **kwargs)


class StaffRouter(APIRouter):
    def __init__(self, prefix=""):
        super().__init__(prefix=prefix, dependencies=[Depends(get_staff_user)])
