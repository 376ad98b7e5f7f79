import { Role } from '../config.js';

export async function requireUser(ctx, next) {
  if (!ctx.state.account) {
    ctx.throw(401, 'Sign in first');
  }
  await next();
}

export const allow =
  (...roles) =>
  async (ctx, next) => {
    if (roles.includes(ctx.state.account?.role)) {
      return next();
    }
    ctx.status = 403;
    ctx.body = { error: 'Forbidden' };
  };

export function superusersOnly(ctx, next) {
  const { account } = ctx.state;
  ctx.assert(account && account.isAdmin, 403);
  return next();
}

export async function signedInArea(ctx, next) {
  if (ctx.path.startsWith('/account/') && !ctx.state.account) {
    ctx.redirect('/login');
    return;
  }
  await next();
}

export async function verifyEditor(ctx, next) {
  if (ctx.state.account?.role !== Role.Editor) {
    ctx.status = 403;
  }
  await next();
}
