import { applyDecorators, createParamDecorator, ExecutionContext, SetMetadata, UseGuards } from '@nestjs/common';
import { RolesGuard } from './guards';
import { IS_PUBLIC_KEY, ROLES_KEY } from './metadata';
import { Role } from './role.enum';

export { NeedsRole } from './metadata';

export const Public = () => SetMetadata(IS_PUBLIC_KEY, true);

export const Roles = (...roles: Role[]) => SetMetadata(ROLES_KEY, roles);

export function Restricted(...roles: Role[]) {
  return applyDecorators(Roles(...roles), UseGuards(RolesGuard));
}

export const CurrentUser = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest().user,
);
