export * from './decorators';
export * from './guards';
export { Role } from './role.enum';
