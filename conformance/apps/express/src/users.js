const fs = require('node:fs/promises');
const config = require('./config');

async function all() {
  return JSON.parse(await fs.readFile(config.usersFile, 'utf8'));
}

exports.findById = async (id) => (await all()).find((user) => user.id === id);

exports.findByApiKey = async (key) => (await all()).find((user) => user.apiKey === key);
