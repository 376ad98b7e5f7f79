// Without fastify-plugin, this hook stays in a context that has no routes.
module.exports = async function lockdown(fastify) {
  fastify.addHook('onRequest', fastify.authenticate);
};
