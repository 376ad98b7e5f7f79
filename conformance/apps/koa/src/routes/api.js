import Router from '@koa/router';
import { Role } from '../config.js';
import * as pages from '../controllers/pages.js';
import { allow, requireUser, superusersOnly } from '../middleware/index.js';
import adminRoutes from './admin.js';

const comments = new Router();
comments.get('/', pages.list);
comments.post('/', requireUser, pages.save);
comments.del('/:commentId', superusersOnly, pages.save);

const wiki = new Router({ prefix: '/pages' });
wiki.get('/', pages.list);
wiki.get('/:pageId', pages.show);
wiki.post('/', allow(Role.Editor, Role.Admin), pages.save);
wiki.patch('/:pageId', requireUser, pages.save);
wiki.delete('/:pageId', pages.remove);
wiki.use('/:pageId/comments', comments.routes());

const api = new Router();
api.prefix('/api');
api.use(wiki.routes(), wiki.allowedMethods());
api.use('/admin', adminRoutes().routes());
api.get('/administrators', pages.list);

api.use('/reports', requireUser);
api.get('/reports/daily', pages.list);
api.get('/reports-index', pages.list);

api.get('/exports', pages.list);
api.use('/exports', requireUser);

export default api;
