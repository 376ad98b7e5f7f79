from fastapi import Depends, FastAPI

from app.deps import require_role, verify_api_key
from app.models import Role

partners = FastAPI(dependencies=[Depends(verify_api_key)])


@partners.get("/stock")
async def stock():
    return "handler-ran"


@partners.post("/orders", dependencies=[Depends(require_role(Role.EDITOR))])
async def order():
    return "handler-ran"
