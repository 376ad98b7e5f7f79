const OPEN_PATHS = ['/portal/terms'];

const page = async () => 'handler-ran';

module.exports = async function (fastify) {
  fastify.addHook('onRequest', async function portalGate(request, reply) {
    const { config } = request.routeOptions;
    if (config.public || OPEN_PATHS.includes(request.url)) return;
    try {
      await request.jwtVerify();
    } catch {
      return reply.redirect('/portal/welcome');
    }
    if (config.role && !request.user.roles.includes(config.role)) {
      return reply.code(403).send();
    }
  });

  fastify.get('/welcome', { config: { public: true } }, page);
  fastify.get('/terms', page);
  fastify.get('/home', page);
  fastify.post('/news', { config: { role: 'editor' } }, page);
};
