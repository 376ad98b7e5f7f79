module.exports = async function (fastify, { restricted }) {
  if (restricted) {
    fastify.addHook('onRequest', fastify.authenticate);
  }
  fastify.get('/', async () => ({ result: 'handler-ran' }));
  fastify.get('/:tripId', async () => ({ result: 'handler-ran' }));
};
