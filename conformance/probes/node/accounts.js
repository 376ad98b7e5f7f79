// Fills an application's user store, and signs each identity in through the application's own route.
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { report, requests, requireFrom, start } from './launcher.js';

/** @import { Identity } from './launcher.js' */

const FLAG = 'isAdmin';
const PASSWORD = randomUUID();
const CHEAPEST_HASH = 4;

/**
 * Serves the application in the current folder.
 * @param {object} app
 * @param {string} app.loginPath
 * @param {() => unknown} app.runEntryPoint
 * @param {(server: import('node:http').Server) => void} [app.inspect] Is called once the server listens.
 */
export async function serveWithAccounts({ loginPath, runEntryPoint, inspect }) {
  for await (const identities of requests()) {
    const users = createUsers(identities);
    const { server, port } = await start(runEntryPoint);
    inspect?.(server);
    for (const user of users) {
      await signIn(`http://127.0.0.1:${port}${loginPath}`, user.id);
      report('header', user.id, 'X-API-Key', user.apiKey);
    }
    report('ready', port);
  }
}

/**
 * An application reads either `roles` or, if a user has only one, `role`.
 * @param {Identity[]} identities
 */
function createUsers(identities) {
  const passwordHash = requireFrom()('bcryptjs').hashSync(PASSWORD, CHEAPEST_HASH);
  const users = identities.filter((identity) => identity.SignedIn).map(({ Name, Roles }) => {
    const roles = (Roles ?? []).filter((role) => role !== FLAG);
    const flag = (Roles ?? []).includes(FLAG);
    return { id: Name, passwordHash, apiKey: randomUUID(), active: true, roles, role: roles[0] ?? 'member', [FLAG]: flag };
  });
  process.env.USERS_FILE = resolve('users.json');
  writeFileSync(process.env.USERS_FILE, JSON.stringify(users));
  return users;
}

/**
 * @param {string} url
 * @param {string} username
 */
async function signIn(url, username) {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ username, password: PASSWORD }),
  });
  if (!response.ok) {
    throw new Error(`${username} cannot sign in: ${response.status} ${await response.text()}`);
  }
  const { token } = /** @type {{token: string}} */ (await response.json());
  report('header', username, 'Authorization', `Bearer ${token}`);
  const cookies = response.headers.getSetCookie().map((cookie) => cookie.split(';')[0]);
  if (cookies.length > 0) {
    report('header', username, 'Cookie', cookies.join('; '));
  }
}
