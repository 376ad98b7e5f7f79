const { HttpError } = require('../errors');

function hasAnyRole(user, roles) {
  return Boolean(user) && roles.some((role) => user.roles.includes(role));
}

function assertRole(user, role) {
  if (!hasAnyRole(user, [role])) {
    throw new HttpError(403, `The role ${role} is required`);
  }
}

function requireRole(...roles) {
  return (req, res, next) => {
    if (!hasAnyRole(req.user, roles)) {
      return next(new HttpError(403, 'Forbidden'));
    }
    next();
  };
}

const requireClaim = (role) => (req, res, next) => {
  assertRole(req.auth, role);
  next();
};

function staffOnly(req, res, next) {
  if (req.user && req.user.isAdmin) {
    next();
  } else {
    res.sendStatus(403);
  }
}

function requireOwner(req, res, next) {
  if (req.params.id !== req.user?.id) {
    return res.status(403).json({ error: 'This is not your account' });
  }
  next();
}

function protectWrites(req, res, next) {
  if (req.method === 'GET' || req.path === '/feedback') return next();
  if (!req.user) return res.sendStatus(401);
  next();
}

function checkAdmin(req, res, next) {
  if (!req.user?.isAdmin) {
    res.set('X-Audit', 'not an administrator');
  }
  next();
}

module.exports = { assertRole, requireRole, requireClaim, staffOnly, requireOwner, protectWrites, checkAdmin };
