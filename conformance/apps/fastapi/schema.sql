CREATE TABLE users (
    id TEXT PRIMARY KEY,
    password_hash TEXT NOT NULL,
    api_key TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL DEFAULT 'member',
    is_admin INTEGER NOT NULL DEFAULT 0,
    active INTEGER NOT NULL DEFAULT 1
);
