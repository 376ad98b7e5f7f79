const fp = require('fastify-plugin');

async function auth(fastify) {
  await fastify.register(require('@fastify/jwt'), { secret: process.env.SECRET_KEY ?? 'development-only' });

  fastify.decorate('authenticate', async (request, reply) => {
    try {
      await request.jwtVerify();
    } catch (error) {
      return reply.send(error);
    }
  });

  fastify.decorate('identify', async (request) => {
    try {
      await request.jwtVerify();
    } catch (error) {
      request.log.debug(error);
    }
  });

  fastify.decorate('requireRole', (role) => async (request, reply) => {
    if (!request.user?.roles.includes(role)) {
      return reply.code(403).send({ error: 'Forbidden' });
    }
  });

  fastify.decorate('requireStaff', function (request, reply, done) {
    if (!request.user || !request.user.isAdmin) {
      done(Object.assign(new Error('Staff only'), { statusCode: 403 }));
      return;
    }
    done();
  });
}

module.exports = fp(auth, { name: 'auth' });
