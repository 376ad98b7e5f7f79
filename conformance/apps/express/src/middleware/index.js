module.exports = { ...require('./identity'), ...require('./access') };
