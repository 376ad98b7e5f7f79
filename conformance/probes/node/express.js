// Serves the Express application in the current folder.
import { serveWithAccounts } from './accounts.js';
import { inspectExpress, recordMounts } from './express-routes.js';
import { requireFrom } from './launcher.js';

const require = requireFrom();

recordMounts(require('express'));
await serveWithAccounts({ loginPath: '/login', runEntryPoint: () => require('./'), inspect: inspectExpress });
