import Router from '@koa/router';
import { Role } from '../config.js';
import { allow, requireApiKey } from '../middleware/index.js';

export const hooks = new Router({ prefix: '/hooks' });

const accept = (ctx) => {
  ctx.body = 'handler-ran';
};

hooks.get('/ping', accept);
hooks.post('/build', requireApiKey, accept);
hooks.post('/deploy', requireApiKey, allow(Role.Admin), accept);
