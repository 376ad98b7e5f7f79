const done = async () => ({ result: 'handler-ran' });

async function billing(fastify) {
  fastify.addHook('preHandler', fastify.requireStaff);
  fastify.get('/invoices', done);
  fastify.post('/refunds', done);
}

module.exports = async function (fastify) {
  // A hook applies to its whole context, including the routes declared before it.
  fastify.get('/overview', done);

  fastify.addHook('onRequest', fastify.authenticate);
  fastify.addHook('preValidation', fastify.requireRole('admin'));

  fastify.register(billing, { prefix: '/billing' });
  fastify.get('/drivers', done);
  fastify.put('/notice', { preHandler: fastify.requireRole('editor') }, done);
};
