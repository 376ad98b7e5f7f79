import { readFile } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { USERS_FILE } from '@app/config';

export interface User {
  id: string;
  passwordHash: string;
  apiKey: string;
  roles: string[];
  isAdmin: boolean;
}

@Injectable()
export class UsersService {
  async findById(id: string): Promise<User | undefined> {
    return (await this.all()).find((user) => user.id === id);
  }

  async findByApiKey(key: string): Promise<User | undefined> {
    return (await this.all()).find((user) => user.apiKey === key);
  }

  private async all(): Promise<User[]> {
    return JSON.parse(await readFile(USERS_FILE, 'utf8'));
  }
}
