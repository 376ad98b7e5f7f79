const express = require('express');
const { requireClient } = require('../../middleware');

const router = express.Router();

router.get('/rates', (req, res) => res.json({ result: 'handler-ran', discount: Boolean(res.locals.client) }));
router.use(requireClient);
router.get('/stock', (req, res) => res.json({ result: 'handler-ran' }));
router.all('/echo', (req, res) => res.json({ result: 'handler-ran' }));

module.exports = router;
