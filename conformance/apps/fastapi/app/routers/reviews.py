from fastapi import APIRouter

from .base import MemberRouter

router = APIRouter(prefix="/reviews")
writing = MemberRouter(prefix="/drafts")


@router.get("/latest")
async def latest():
    return "handler-ran"


class DraftEndpoints:
    def __init__(self, target):
        target.add_api_route("/{draft_id}", self.save, methods=["PUT"])

    async def save(self, draft_id: int):
        return "handler-ran"


DraftEndpoints(writing)
router.include_router(writing)
