module.exports = function (fastify, options, done) {
  fastify.register(require('../plugins/device-key'));

  const acknowledge = (request, reply) => {
    reply.send({ result: 'handler-ran' });
  };
  fastify.get('/firmware', acknowledge);
  fastify.post('/:deviceId/position', acknowledge);
  fastify.route({ method: ['GET', 'PUT'], url: '/:deviceId/settings', handler: acknowledge });
  done();
};
