const db = require('./db')
exports.loadUser = async (req, res, next) => {
  if (!req.session.userId) return next()
  try {
    req.user = (await db.query('SELECT * FROM users WHERE id = $1', [req.session.userId])).rows[0]
    next()
  } catch (error) {
    next(error)
  }
}
exports.needLogin = (req, res, next) => (req.user ? next() : res.redirect('/login'))
exports.needAdmin = (req, res, next) => {
  if (req.user.role !== 'admin') return res.status(403).end()
  next()
}
