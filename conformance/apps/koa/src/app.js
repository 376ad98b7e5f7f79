import { bodyParser } from '@koa/bodyparser';
import Koa from 'koa';
import { loadUser, signedInArea } from './middleware/index.js';
import api from './routes/api.js';
import { hooks } from './routes/hooks.js';
import { site } from './routes/site.js';
import { tokenGate, workspace } from './routes/workspace.js';

const app = new Koa();

app.use(async (ctx, next) => {
  try {
    await next();
  } catch (error) {
    ctx.status = error.status ?? 500;
    ctx.body = { error: error.message };
  }
});
app.use(bodyParser());
app.use(hooks.routes());
app.use(loadUser).use(signedInArea);
app.use(site.routes()).use(site.allowedMethods());
app.use(api.routes());
app.use(tokenGate);
app.use(workspace.routes());

export default app;
