export const PORT = Number(process.env.PORT ?? 3000);
export const SECRET = process.env.SECRET_KEY ?? 'development-only';
export const USERS_FILE = process.env.USERS_FILE ?? 'data/users.json';

export const Role = { Admin: 'admin', Editor: 'editor' };
