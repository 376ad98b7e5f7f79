const { readFile } = require('node:fs/promises');
const fp = require('fastify-plugin');

module.exports = fp(async (fastify) => {
  const records = JSON.parse(await readFile(process.env.USERS_FILE ?? 'data/users.json', 'utf8'));
  const byId = new Map(records.map((user) => [user.id, user]));
  const byKey = new Map(records.map((user) => [user.apiKey, user]));
  fastify.decorate('users', { byId, byKey });
});
