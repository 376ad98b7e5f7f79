const handler = async () => ({ result: 'handler-ran' });

async function remove(request, reply) {
  if (!request.user?.isAdmin) {
    return reply.code(403).send({ error: 'Staff only' });
  }
  return { result: 'handler-ran' };
}

module.exports = async function (app) {
  const editors = { onRequest: [app.authenticate], preHandler: [app.requireRole('editor')] };

  app.get('/', { onRequest: app.identify }, handler);
  app.post('/', editors, handler);
  app.get('/:vehicleId', { preHandler: app.authenticate, handler });
  app.put('/:vehicleId', { ...editors, schema: { body: { type: 'object' } } }, handler);
  app.delete('/:vehicleId', { onRequest: app.identify }, remove);
  app.route({
    method: 'PATCH',
    url: '/:vehicleId/owner',
    preHandler: app.requireRole('admin'),
    onRequest: app.identify,
    handler,
  });
  app.get('/:vehicleId/location', { onResponse: app.identify, config: { role: 'admin' } }, handler);

  app.register(async (service) => {
    service.addHook('onRequest', service.authenticate);
    service.get('/:vehicleId/repairs', handler);
  });
  app.get('/:vehicleId/photos', handler);
};
