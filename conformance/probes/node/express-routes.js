// Reads the routes of an Express 5 application from its routers.
import { ROUTE_HEADER, reportRoute, template } from './launcher.js';

/** @import { IncomingMessage, Server, ServerResponse } from 'node:http' */
/** @typedef {(req: IncomingMessage, res: ServerResponse, next: (error?: unknown) => void) => unknown} Handler */
/** @typedef {{path: string, stack: {method?: string, handle: Handler}[]}} Route */
/** @typedef {{handle: Handler & {stack?: Layer[]}, route?: Route, mountPath?: string}} Layer */

/**
 * The mounts that a request is inside. A router that is mounted twice has no one prefix of its own.
 * @type {WeakMap<IncomingMessage, string>}
 */
const prefixes = new WeakMap();

/**
 * Makes each layer remember the path that it was added with, of which Express keeps only a matcher.
 * @param {{Router: {prototype: {stack: Layer[], use: (...args: unknown[]) => unknown}}}} express
 */
export function recordMounts({ Router: { prototype } }) {
  const { use } = prototype;
  prototype.use = function (...args) {
    const before = this.stack.length;
    const result = use.apply(this, args);
    for (const layer of this.stack.slice(before)) {
      layer.mountPath = typeof args[0] === 'string' ? args[0] : '';
    }
    return result;
  };
}

/**
 * Reports the routes of the application behind a server, and makes each name itself in its answers.
 * @param {Server} server
 */
export function inspectExpress(server) {
  const app = /** @type {{router: {stack: Layer[]}}} */ (/** @type {unknown} */ (server.listeners('request')[0]));
  /** @type {Set<Layer>} */
  const layers = new Set();
  walk(app.router.stack, '', layers);
  layers.forEach(watch);
}

/**
 * @param {Layer[]} stack
 * @param {string} prefix
 * @param {Set<Layer>} layers Collects the layers of routes and of mounted routers.
 */
function walk(stack, prefix, layers) {
  for (const layer of stack) {
    if (layer.route) {
      layers.add(layer);
      for (const method of methodsAnswered(layer.route)) {
        reportRoute(method, prefix + layer.route.path);
      }
    } else if (layer.handle.stack) {
      layers.add(layer);
      walk(layer.handle.stack, prefix + layer.mountPath, layers);
    }
  }
}

/**
 * Express does not tell guards from handlers. A registration whose last function calls `next()` is taken to be only a guard.
 * @param {Route} route
 */
function methodsAnswered(route) {
  const last = new Map(route.stack.map(({ method, handle }) => [method, handle]));
  return [...last]
    .filter(([, handle]) => !/\bnext\(\)/.test(String(handle)))
    .flatMap(([method]) => method ?? ['GET', 'POST', 'PUT', 'PATCH', 'DELETE']);
}

/** @param {Layer} layer */
function watch(layer) {
  const { handle, route, mountPath } = layer;
  layer.handle = (req, res, next) => {
    const outer = prefixes.get(req) ?? '';
    if (route) {
      res.setHeader(ROUTE_HEADER, template(outer + route.path));
      return handle(req, res, next);
    }
    prefixes.set(req, outer + mountPath);
    return handle(req, res, (error) => {
      prefixes.set(req, outer);
      next(error);
    });
  };
}
