const { db } = require('./db');

exports.loadUser = (req, res, next) => {
  if (req.session.userId) {
    req.user = db.prepare('SELECT id, email, role, prefs FROM users WHERE id = ?').get(req.session.userId);
  }
  next();
};

exports.sameOrigin = (req, res, next) => {
  if (['GET', 'HEAD'].includes(req.method) || req.get('origin') === process.env.SITE_ORIGIN) return next();
  res.sendStatus(403);
};

exports.requireLogin = (req, res, next) => (req.user ? next() : res.sendStatus(401));
exports.requireAdmin = (req, res, next) => (req.user?.role === 'admin' ? next() : res.sendStatus(403));
