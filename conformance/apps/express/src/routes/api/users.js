const express = require('express');
const controller = require('../../controllers/users');
const { authenticateJwt, requireOwner, requireRole } = require('../../middleware');
const { ADMIN } = require('../../roles');

const router = express.Router();

router.post('/', controller.register);
router.use(authenticateJwt);
router.get('/', requireRole(ADMIN), controller.list);
router.get('/:id', controller.show);
router.delete('/:id', controller.remove);
router.get('/:id/orders', requireOwner, controller.orders);
router.route('/:id/address').all(requireOwner).get(controller.address).put(controller.changeAddress);

module.exports = router;
