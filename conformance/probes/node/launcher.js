// What the Node launchers share: the line protocol, and starting an application by its own entry point.
import { once } from 'node:events';
import { Server } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** @typedef {{Name: string, SignedIn: boolean, Roles: string[] | null}} Identity */

export const ROUTE_HEADER = 'X-Probe-Route';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];

/**
 * Yields each line of input as JSON, and ends the process when the input closes.
 * @returns {AsyncGenerator<any>}
 */
export async function* requests() {
  for await (const line of createInterface({ input: process.stdin }).on('close', () => process.exit())) {
    yield JSON.parse(line);
  }
}

/** @param {...(string | number)} fields */
export function report(...fields) {
  process.stdout.write(`${fields.join('\t')}\n`);
}

/**
 * Reports a route, unless its method is one that the tests leave out.
 * @param {string} method
 * @param {string} path
 */
export function reportRoute(method, path) {
  if (METHODS.includes(method.toUpperCase())) {
    report('route', method.toUpperCase(), template(path));
  }
}

/**
 * Spells a path as a scan does: with {name} and {*name}, and no final slash.
 * @param {string} path
 */
export function template(path) {
  return path.replace(/:(\w+)|(\*\w+)/g, '{$1$2}').replace(/\/+/g, '/').replace(/(.)\/$/, '$1');
}

/**
 * Gives the `require` of the application in a folder, so that a launcher patches the very libraries that it loads.
 * @param {string} folder
 */
export function requireFrom(folder = process.cwd()) {
  return createRequire(join(folder, 'package.json'));
}

/**
 * Runs an entry point and waits for its server, which gets a free local port whatever it asks for.
 * @param {() => unknown} runEntryPoint
 * @returns {Promise<{server: Server, port: number}>}
 */
export async function start(runEntryPoint) {
  const { listen } = Server.prototype;
  /** @type {Promise<Server>} */
  const created = new Promise((resolve) => {
    Server.prototype.listen = /** @param {unknown[]} args */ function (...args) {
      Server.prototype.listen = listen;
      resolve(this);
      const callback = args.find((arg) => typeof arg === 'function');
      return this.listen(0, '127.0.0.1', () => callback?.());
    };
  });
  await runEntryPoint();
  const server = await created;
  if (!server.listening) {
    await once(server, 'listening');
  }
  return { server, port: /** @type {import('node:net').AddressInfo} */ (server.address()).port };
}
