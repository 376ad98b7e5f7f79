// Serves the Koa application in the current folder.
import { pathToFileURL } from 'node:url';
import { serveWithAccounts } from './accounts.js';
import { ROUTE_HEADER, reportRoute, requireFrom, template } from './launcher.js';

/** @typedef {{routerPath?: string, set: (name: string, value: string) => void}} Context */
/** @typedef {{stack: {path: string, methods: string[]}[]}} Router */
/** @typedef {((ctx: Context, next: () => Promise<void>) => Promise<void>) & {router?: Router}} Middleware */

const require = requireFrom();

/** @type {{middleware: Middleware[], callback: () => unknown}} */
const application = require('koa').prototype;
const { callback } = application;

// Koa calls this once, to compose the middleware. A router has by then copied in the routes of those nested in it.
application.callback = function () {
  for (const { path, methods } of this.middleware.flatMap(({ router }) => router?.stack ?? [])) {
    methods.forEach((method) => reportRoute(method, path));
  }
  this.middleware.unshift(async (ctx, next) => {
    await next();
    ctx.set(ROUTE_HEADER, template(ctx.routerPath ?? ''));
  });
  return callback.call(this);
};

await serveWithAccounts({
  loginPath: '/login',
  runEntryPoint: () => import(pathToFileURL(require.resolve('./')).href),
});
