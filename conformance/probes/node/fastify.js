// Serves the Fastify application in the current folder.
import { subscribe } from 'node:diagnostics_channel';
import { serveWithAccounts } from './accounts.js';
import { ROUTE_HEADER, reportRoute, requireFrom, template } from './launcher.js';

/** @typedef {{method: string | string[], url: string}} Route */
/** @typedef {{header: (name: string, value: string) => unknown}} Reply */

/** @param {Route} route */
function onRoute({ method, url }) {
  [method].flat().forEach((one) => reportRoute(one, url));
}

/**
 * @param {{routeOptions: Partial<Route>}} request
 * @param {Reply} reply
 */
async function onRequest(request, reply) {
  reply.header(ROUTE_HEADER, template(request.routeOptions.url ?? ''));
}

subscribe('fastify.initialization', (message) => {
  const { fastify } = /** @type {{fastify: {addHook: (name: string, hook: unknown) => void}}} */ (message);
  fastify.addHook('onRoute', onRoute);
  fastify.addHook('onRequest', onRequest);
});

await serveWithAccounts({ loginPath: '/login', runEntryPoint: () => requireFrom()('./') });
