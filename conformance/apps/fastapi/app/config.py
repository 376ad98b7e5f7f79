import os


class Settings:
    api_prefix: str = "/api/v1"
    database: str = os.environ.get("DATABASE", "library.sqlite3")
    secret_key: str = os.environ.get("SECRET_KEY", "development-only")


settings = Settings()
