from fastapi import APIRouter, Depends, HTTPException, Security

from app import deps
from app.deps import CurrentUser, MaybeUser, RoleChecker
from app.models import Role

router = APIRouter(prefix="/books", tags=["books"])
librarians = RoleChecker([Role.ADMIN, Role.EDITOR])


@router.get("/")
async def list_books(user: MaybeUser):
    return {"result": "handler-ran", "personal": user is not None}


@router.post("/", dependencies=[Depends(librarians)])
async def add_book():
    return "handler-ran"


@router.get("/withdrawn", dependencies=[Depends(deps.verify_admin)])
async def withdrawn():
    return "handler-ran"


@router.get("/covers/{name:path}", dependencies=[Security(deps.key_header)])
async def cover(name: str):
    return "handler-ran"


@router.get("/{book_id}")
async def read_book(book_id: int, db: deps.Database):
    return "handler-ran"


@router.put("/{book_id}")
async def replace_book(book_id: int, _=Security(deps.check_scopes, scopes=["editor"])):
    return "handler-ran"


@router.delete("/{book_id}")
async def delete_book(book_id: int, user: CurrentUser):
    if user.role != Role.ADMIN:
        raise HTTPException(status_code=403, detail="Only administrators delete books")
    return "handler-ran"


@router.post("/{book_id}/holds")
def hold(book_id: int, user: MaybeUser):
    if user is None:
        raise HTTPException(status_code=401)
    return "handler-ran"
