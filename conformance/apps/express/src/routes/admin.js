const { Router } = require('express');
const { requireRole, staffOnly } = require('../middleware');
const Roles = require('../roles');

const router = Router();

router.get('/', (req, res) => res.send('handler-ran'));
router.put('/banner', requireRole(Roles.EDITOR), (req, res) => res.send('handler-ran'));
router.delete('/cache', staffOnly, (req, res) => res.send('handler-ran'));

module.exports = router;
