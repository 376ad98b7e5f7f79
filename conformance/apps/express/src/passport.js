const passport = require('passport');
const { ExtractJwt, Strategy } = require('passport-jwt');
const config = require('./config');
const users = require('./users');

const options = { jwtFromRequest: ExtractJwt.fromAuthHeaderAsBearerToken(), secretOrKey: config.secret };

passport.use(new Strategy(options, async (claims, done) => done(null, (await users.findById(claims.sub)) || false)));
passport.serializeUser((user, done) => done(null, user.id));
passport.deserializeUser(async (id, done) => done(null, (await users.findById(id)) || false));

module.exports = passport;
