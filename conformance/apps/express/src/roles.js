module.exports = Object.freeze({ ADMIN: 'admin', EDITOR: 'editor' });
