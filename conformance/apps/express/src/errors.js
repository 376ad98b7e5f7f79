class HttpError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const catchErrors = (handler) => (req, res, next) => Promise.resolve(handler(req, res, next)).catch(next);

function renderError(err, req, res, next) {
  res.status(err.status || 500).json({ error: err.message });
}

module.exports = { HttpError, catchErrors, renderError };
