from fastapi import Depends, FastAPI

from app.config import settings
from app.deps import guard_internal_paths
from app.partners import partners
from app.routers import api_router, login

app = FastAPI(title="Library", dependencies=[Depends(guard_internal_paths)])
app.include_router(login.router)
app.include_router(api_router, prefix=settings.api_prefix)
app.mount("/partners", partners)


@app.get("/health")
async def health():
    return "handler-ran"


@app.get("/internal/metrics")
async def metrics():
    return "handler-ran"


@app.get("/internals")
async def internals():
    return "handler-ran"
