import Router from '@koa/router';
import { Role } from '../config.js';
import { list, save } from '../controllers/pages.js';
import { allow, superusersOnly } from '../middleware/index.js';

export default function adminRoutes() {
  const router = new Router();
  router.get('/version', list);
  router.use(allow(Role.Admin));
  router.get('/members', list);
  router.put('/members/:memberId', save);
  router.post('/purge', superusersOnly, save);
  return router;
}
