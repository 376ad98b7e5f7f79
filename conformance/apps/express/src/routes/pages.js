const { checkAdmin, ensureLoggedIn, staffOnly } = require('../middleware');

const render = (page) => (req, res) => res.send(`handler-ran: ${page}`);

module.exports = function registerPages(app) {
  for (const page of ['about', 'terms']) {
    app.get(`/${page}`, render(page));
  }
  app.get('/dashboard', ensureLoggedIn, render('dashboard'));
  app.get('/diagnostics', checkAdmin, render('diagnostics'));

  app.all('/billing/*rest', ensureLoggedIn);
  app.get('/billing', render('prices'));
  app.get('/billing/invoices', render('invoices'));
  app.post('/billing/refunds', staffOnly, render('refund'));

  app.get('/downloads/*file', (req, res) => {
    if (!req.user) {
      return res.redirect('/login');
    }
    res.send('handler-ran');
  });
};
