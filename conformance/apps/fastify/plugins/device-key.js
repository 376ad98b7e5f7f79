const fp = require('fastify-plugin');

module.exports = fp(async (fastify) => {
  fastify.decorateRequest('client', null);

  fastify.addHook('preHandler', async function rejectUnknownClient(request, reply) {
    if (request.method !== 'GET' && !request.client) {
      return reply.status(401).send({ error: 'Unknown API key' });
    }
  });

  fastify.addHook('onRequest', async function loadClient(request) {
    request.client = this.users.byKey.get(request.headers['x-api-key']);
  });
});
