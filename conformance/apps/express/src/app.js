const express = require('express');
const session = require('express-session');
const config = require('./config');
const { renderError } = require('./errors');
const { ensureLoggedIn, requireRole, tokenUnlessPublic } = require('./middleware');
const passport = require('./passport');
const { ADMIN } = require('./roles');
const registerPages = require('./routes/pages');

function createApp() {
  const app = express();
  app.use(express.json());
  app.use(session({ secret: config.secret, resave: false, saveUninitialized: false }));
  app.use(passport.session());

  app.get('/health', (req, res) => res.send('handler-ran'));
  app.use(require('./routes/login'));
  registerPages(app);

  app.get('/admin/status', (req, res) => res.send('handler-ran'));
  app.use('/admin', ensureLoggedIn, requireRole(ADMIN));
  app.use('/admin', require('./routes/admin'));
  app.get('/administrators', (req, res) => res.send('handler-ran'));

  app.use('/catalog', tokenUnlessPublic, require('./routes/catalog'));
  app.use('/blog', require('./routes/blog'));
  app.use(`${config.apiPrefix}/v1`, require('./routes/api'));

  app.use(renderError);
  return app;
}

module.exports = { createApp };
