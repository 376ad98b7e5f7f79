const bcrypt = require('bcryptjs');
const jwt = require('jsonwebtoken');
const router = require('express').Router();
const config = require('../config');
const users = require('../users');

router.get('/login', (req, res) => res.send('handler-ran'));

router.post('/login', async (req, res, next) => {
  const { username, password } = req.body;
  const user = await users.findById(username);
  if (!user || !(await bcrypt.compare(password, user.passwordHash))) {
    return res.status(401).json({ result: 'handler-ran', error: 'Wrong name or password' });
  }
  req.login(user, (err) => {
    if (err) return next(err);
    const token = jwt.sign({ sub: user.id, roles: user.roles }, config.secret, { expiresIn: '1h' });
    res.json({ result: 'handler-ran', token });
  });
});

module.exports = router;
