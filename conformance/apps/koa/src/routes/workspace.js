import Router from '@koa/router';
import jwt from 'koa-jwt';
import { Role, SECRET } from '../config.js';
import { list, save } from '../controllers/pages.js';

export const tokenGate = jwt({ secret: SECRET }).unless({ path: [/^\/workspace\/shared/] });

const maybeToken = jwt({ secret: SECRET, passthrough: true });

async function editorClaim(ctx, next) {
  if (ctx.state.user?.role !== Role.Editor) {
    ctx.throw(403);
  }
  await next();
}

export const workspace = new Router({ prefix: '/workspace' });

workspace.get('/files', list);
workspace.post('/files', editorClaim, save);
workspace.get('/shared/files', maybeToken, list);
workspace.post('/shared/files', jwt({ secret: SECRET }), save);
