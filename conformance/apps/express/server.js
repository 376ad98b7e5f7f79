const { createApp } = require('./src/app');
const config = require('./src/config');

createApp().listen(config.port, '127.0.0.1');
