import { Reflector } from '@nestjs/core';
import { Role } from './role.enum';

export const IS_PUBLIC_KEY = 'isPublic';
export const ROLES_KEY = 'roles';

export const NeedsRole = Reflector.createDecorator<Role>();
