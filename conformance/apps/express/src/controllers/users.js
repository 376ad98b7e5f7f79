const { catchErrors } = require('../errors');
const { assertRole } = require('../middleware');
const { ADMIN } = require('../roles');

module.exports = {
  register(req, res) {
    res.status(201).json({ result: 'handler-ran' });
  },
  list(req, res) {
    res.json({ result: 'handler-ran' });
  },
  show(req, res) {
    res.json({ result: 'handler-ran', id: req.params.id });
  },
  remove: catchErrors(async (req, res) => {
    assertRole(req.user, ADMIN);
    res.json({ result: 'handler-ran' });
  }),
  orders(req, res) {
    res.json({ result: 'handler-ran', orders: [] });
  },
  address(req, res) {
    res.json({ result: 'handler-ran' });
  },
  changeAddress(req, res) {
    res.json({ result: 'handler-ran' });
  },
};
