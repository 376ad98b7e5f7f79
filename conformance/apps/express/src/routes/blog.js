const express = require('express');
const { protectWrites } = require('../middleware');

const router = express.Router();

router.use(protectWrites);
router
  .route('/posts')
  .get((req, res) => res.send('handler-ran'))
  .post((req, res) => res.send('handler-ran'));
router.post('/feedback', (req, res) => res.send('handler-ran'));

module.exports = router;
