const Fastify = require('fastify');

module.exports = async function buildApp(options) {
  const app = Fastify(options);

  // Some clients name a content type on requests that have no body.
  app.addContentTypeParser('application/json', { parseAs: 'string' }, async (request, body) => JSON.parse(body || '{}'));

  await app.register(require('./plugins/store'));
  await app.register(require('./plugins/auth'));
  app.register(require('./plugins/lockdown'));

  app.get('/health', async () => 'handler-ran');
  app.register(require('./routes/login'));
  app.register(require('./routes/admin'), { prefix: '/admin' });
  app.get('/admin/help', async () => 'handler-ran');
  app.register(require('./routes/devices'), { prefix: '/devices' });
  app.register(require('./routes/portal'), { prefix: '/portal' });
  app.register(
    async (api) => {
      api.register(require('./routes/vehicles'), { prefix: '/vehicles' });
      api.register(require('./routes/trips'), { prefix: '/trips', restricted: true });
      api.register(require('./routes/trips'), { prefix: '/demo/trips' });
    },
    { prefix: '/api/v1' },
  );
  return app;
};
