import jsonwebtoken from 'jsonwebtoken';
import { SECRET } from '../config.js';
import { users } from '../store.js';

export async function loadUser(ctx, next) {
  const [scheme, token] = ctx.get('Authorization').split(' ');
  if (scheme === 'Bearer') {
    try {
      const claims = jsonwebtoken.verify(token, SECRET);
      ctx.state.account = await users.findBy('id', claims.sub);
    } catch {
      ctx.state.account = null;
    }
  }
  await next();
}

export async function requireApiKey(ctx, next) {
  const owner = await users.findBy('apiKey', ctx.headers['x-api-key']);
  ctx.assert(owner, 401, 'Unknown API key');
  ctx.state.account = owner;
  await next();
}
