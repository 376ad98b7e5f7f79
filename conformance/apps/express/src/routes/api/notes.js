const { Router } = require('express');

exports.createNotesRouter = ({ writeWith = [] } = {}) => {
  const router = Router({ mergeParams: true });
  router.get('/', (req, res) => res.json({ result: 'handler-ran' }));
  router.post('/', ...writeWith, (req, res) => res.json({ result: 'handler-ran' }));
  return router;
};
