import Router from '@koa/router';
import bcrypt from 'bcryptjs';
import jsonwebtoken from 'jsonwebtoken';
import { SECRET } from '../config.js';
import { requireUser, verifyEditor } from '../middleware/index.js';
import { users } from '../store.js';

export const site = new Router();

const view = (name) => async (ctx) => {
  ctx.body = `handler-ran: ${name}`;
};

site
  .get('home', '/', view('home'))
  .get('/login', view('login'))
  .get('/account/profile', view('profile'))
  .put('/account/profile', view('profile'))
  .get('/accounting', view('accounting'))
  .get('/drafts', verifyEditor, view('drafts'))
  .get('/history', view('history'), requireUser)
  .get(['/inbox', '/messages'], requireUser, view('inbox'));

site.post('/login', async (ctx) => {
  const { username, password } = ctx.request.body;
  const user = await users.findBy('id', username);
  if (!user || !(await bcrypt.compare(password, user.passwordHash))) {
    ctx.status = 401;
    ctx.body = { result: 'handler-ran', error: 'Wrong name or password' };
    return;
  }
  ctx.body = { result: 'handler-ran', token: jsonwebtoken.sign({ sub: user.id, role: user.role }, SECRET) };
});
