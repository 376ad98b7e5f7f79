import { Role } from '../config.js';

export async function list(ctx) {
  ctx.body = { result: 'handler-ran', items: [] };
}

export async function show(ctx) {
  ctx.body = { result: 'handler-ran', editable: Boolean(ctx.state.account) };
}

export async function save(ctx) {
  ctx.body = { result: 'handler-ran' };
}

export async function remove(ctx) {
  const { account } = ctx.state;
  if (!account || account.role !== Role.Admin) {
    ctx.throw(403, 'Only administrators delete pages');
  }
  ctx.body = { result: 'handler-ran' };
}
