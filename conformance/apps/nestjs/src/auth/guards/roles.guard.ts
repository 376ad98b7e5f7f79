import { CanActivate, ExecutionContext, ForbiddenException, Injectable, mixin } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { NeedsRole, ROLES_KEY } from '../metadata';
import { Role } from '../role.enum';

@Injectable()
export class RolesGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const required = this.reflector.getAllAndOverride<Role[]>(ROLES_KEY, [context.getHandler(), context.getClass()]);
    if (!required) {
      return true;
    }
    const { user } = context.switchToHttp().getRequest();
    return required.some((role) => user?.roles.includes(role));
  }
}

@Injectable()
export class HandlerRoleGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const role = this.reflector.get(NeedsRole, context.getHandler());
    return !role || context.switchToHttp().getRequest().user?.roles.includes(role);
  }
}

export class StaffGuard implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    if (!context.switchToHttp().getRequest().user?.isAdmin) {
      throw new ForbiddenException('Staff only');
    }
    return true;
  }
}

export function HoldsRole(role: Role) {
  class HoldsRoleMixin implements CanActivate {
    canActivate(context: ExecutionContext): boolean {
      return context.switchToHttp().getRequest().user?.roles.includes(role);
    }
  }
  return mixin(HoldsRoleMixin);
}
