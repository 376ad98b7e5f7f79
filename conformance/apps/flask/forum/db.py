import sqlite3
from contextlib import closing

from flask import current_app


def query_one(sql, *args):
    with closing(sqlite3.connect(current_app.config["DATABASE"])) as connection:
        connection.row_factory = sqlite3.Row
        return connection.execute(sql, args).fetchone()
