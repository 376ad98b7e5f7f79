import sqlite3

from app.config import settings
from app.models import User


async def get_db():
    connection = sqlite3.connect(settings.database, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    try:
        yield connection
    finally:
        connection.close()


def find_user(db, user_id):
    row = db.execute("SELECT * FROM users WHERE id = ?", (user_id,)).fetchone()
    return User(**row) if row else None


def find_user_by_key(db, key):
    row = db.execute("SELECT * FROM users WHERE api_key = ?", (key,)).fetchone()
    return User(**row) if row else None
