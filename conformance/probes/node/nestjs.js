// Serves the NestJS application in the current folder. Nest registers its routes with Express, so they are read from there.
import { serveWithAccounts } from './accounts.js';
import { inspectExpress, recordMounts } from './express-routes.js';
import { requireFrom } from './launcher.js';

const require = requireFrom();

require('ts-node/register/transpile-only');
require('tsconfig-paths/register');
recordMounts(require('express'));
await serveWithAccounts({
  loginPath: '/api/v1/auth/login',
  runEntryPoint: () => require('./src/main.ts'),
  inspect: inspectExpress,
});
