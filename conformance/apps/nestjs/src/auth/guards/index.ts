export * from './credentials.guard';
export * from './jwt-auth.guard';
export * from './roles.guard';
