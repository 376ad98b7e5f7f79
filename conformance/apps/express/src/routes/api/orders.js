const express = require('express');
const { authenticateJwt, requireRole, requireToken } = require('../../middleware');
const { ADMIN, EDITOR } = require('../../roles');

const router = express.Router();
const backOffice = [authenticateJwt, requireRole(ADMIN, EDITOR)];
const done = (req, res) => res.json({ result: 'handler-ran' });

router.route('/').get(backOffice, done).post(requireToken, done);
router.route('/:orderId').get(done).all(backOffice).patch(done).delete(requireRole(ADMIN), done);
router.get('/:orderId/receipt', done);
router.use('/:orderId/receipt', requireToken);

module.exports = router;
