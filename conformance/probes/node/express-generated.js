// Serves generated Express applications, one after another. Each line of input names a folder and the identities.
import { randomUUID } from 'node:crypto';
import { inspectExpress, recordMounts } from './express-routes.js';
import { report, requests, requireFrom, start } from './launcher.js';

const load = requireFrom();
const jwt = load('jsonwebtoken');

process.env.SECRET_KEY = randomUUID();
recordMounts(load('express'));

/** @type {import('node:http').Server | undefined} */
let previous;
for await (const request of requests()) {
  /** @type {{Folder: string, Identities: import('./launcher.js').Identity[]}} */
  const { Folder, Identities } = request;
  previous?.close();
  const { server, port } = await start(() => requireFrom(Folder)('./'));
  previous = server;
  inspectExpress(server);
  for (const { Name, Roles } of Identities.filter((identity) => identity.SignedIn)) {
    const token = jwt.sign({ sub: Name, roles: Roles ?? [] }, process.env.SECRET_KEY);
    report('header', Name, 'Authorization', `Bearer ${token}`);
  }
  report('ready', port);
}
