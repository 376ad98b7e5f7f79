from fastapi import APIRouter, Depends

from app.deps import get_current_user

from . import admin, books, loans, reviews, users

api_router = APIRouter()
api_router.include_router(books.router)
api_router.include_router(users.router, prefix="/users")
api_router.include_router(admin.router)
api_router.include_router(admin.open_router)
for controller in (loans.router, loans.desk, loans.leaflets):
    api_router.include_router(controller, prefix="/loans")
api_router.include_router(reviews.router, prefix="/public")
api_router.include_router(reviews.router, prefix="/club", dependencies=[Depends(get_current_user)])
