import { readFile } from 'node:fs/promises';
import { USERS_FILE } from './config.js';

class UserStore {
  constructor(file) {
    this.file = file;
  }

  async findBy(field, value) {
    const users = JSON.parse(await readFile(this.file, 'utf8'));
    return users.find((user) => user[field] === value) ?? null;
  }
}

export const users = new UserStore(USERS_FILE);
