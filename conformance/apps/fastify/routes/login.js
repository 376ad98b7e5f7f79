const bcrypt = require('bcryptjs');

module.exports = async function (fastify) {
  fastify.post('/login', async (request, reply) => {
    const { username, password } = request.body;
    const user = fastify.users.byId.get(username);
    if (!user || !(await bcrypt.compare(password, user.passwordHash))) {
      return reply.code(401).send({ result: 'handler-ran', error: 'Wrong name or password' });
    }
    const token = fastify.jwt.sign({ sub: user.id, roles: user.roles, isAdmin: user.isAdmin });
    return { result: 'handler-ran', token };
  });

  fastify.get('/me', async (request) => {
    await request.jwtVerify();
    return { result: 'handler-ran' };
  });
};
