const express = require('express');
const auth = require('../../middleware');
const { createNotesRouter } = require('./notes');

const api = express.Router();

api.use('/users', require('./users'));
api.use('/orders', require('./orders'));
api.use('/partners', auth.loadClient, require('./partners'));
api.use('/public/notes', createNotesRouter());
api.use('/teams/:teamId/notes', auth.requireToken, createNotesRouter({ writeWith: [auth.requireClaim('editor')] }));

api.get('/feed', auth.optionalToken, (req, res) => res.json({ result: 'handler-ran', reader: req.auth?.sub }));

module.exports = api;
