const { expressjwt } = require('express-jwt');
const config = require('../config');
const passport = require('../passport');
const users = require('../users');

const jwtOptions = { secret: config.secret, algorithms: ['HS256'] };

exports.requireToken = expressjwt(jwtOptions);

exports.optionalToken = expressjwt({ ...jwtOptions, credentialsRequired: false });

exports.tokenUnlessPublic = expressjwt(jwtOptions).unless({ path: ['/catalog/featured'] });

exports.authenticateJwt = passport.authenticate('jwt', { session: false });

exports.ensureLoggedIn = (req, res, next) => {
  if (req.isAuthenticated()) return next();
  res.redirect('/login');
};

exports.loadClient = async (req, res, next) => {
  const key = req.get('X-API-Key');
  if (key) {
    res.locals.client = await users.findByApiKey(key);
  }
  next();
};

exports.requireClient = (req, res, next) => {
  if (!res.locals.client) {
    res.status(401).json({ error: 'An API key is required' });
    return;
  }
  next();
};
