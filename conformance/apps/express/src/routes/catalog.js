const express = require('express');
const { requireClaim } = require('../middleware');
const { EDITOR } = require('../roles');

const router = express.Router();

router.get('/featured', (req, res) => res.json({ result: 'handler-ran' }));
router.get('/products', (req, res) => res.json({ result: 'handler-ran' }));
router.post('/products', requireClaim(EDITOR), (req, res) => res.status(201).json({ result: 'handler-ran' }));

module.exports = router;
