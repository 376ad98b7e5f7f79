const buildApp = require('./app');

async function main() {
  const app = await buildApp({ logger: false });
  await app.listen({ port: Number(process.env.PORT ?? 3000), host: '127.0.0.1' });
}

main();
