export * from './identity.js';
export { allow, requireUser, signedInArea, superusersOnly, verifyEditor } from './access.js';
