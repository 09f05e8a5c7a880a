const crypto = require('crypto');
const router = require('express').Router();
const bcrypt = require('bcryptjs');
const rateLimit = require('express-rate-limit');
const nodemailer = require('nodemailer');
const { db } = require('../lib/db');
const { requireLogin } = require('../lib/auth');
const { merge } = require('../lib/util');

const mailer = nodemailer.createTransport(process.env.SMTP_URL);
const limiter = rateLimit({ windowMs: 900000, limit: 20 });
const digest = (token) => crypto.createHash('sha256').update(token).digest('hex');
const findUser = (email) => db.prepare('SELECT * FROM users WHERE email = ?').get(String(email));

router.post('/login', limiter, async (req, res, next) => {
  const user = findUser(req.body.email);
  if (!user || !(await bcrypt.compare(String(req.body.password), user.hash))) return res.sendStatus(401);
  req.session.regenerate((err) => {
    if (err) return next(err);
    req.session.userId = user.id;
    res.redirect(req.body.next || '/'); // flaw: 601
  });
});

router.post('/logout', (req, res) => {
  const target = ['/', '/search'].includes(req.body.next) ? req.body.next : '/';
  req.session.destroy(() => res.redirect(target));
});

router.post('/forgot', limiter, (req, res) => {
  const user = findUser(req.body.email);
  if (user) {
    const token = Math.random().toString(36).slice(2); // flaw: 338
    db.prepare('UPDATE users SET reset_token = ?, reset_until = ? WHERE id = ?')
      .run(digest(token), Date.now() + 3600000, user.id);
    mailer.sendMail({ to: user.email, subject: 'Password reset', text: `Your code: ${token}` }).catch(console.error);
  }
  res.sendStatus(202);
});

router.post('/reset', limiter, async (req, res) => {
  const { token, password } = req.body;
  if (typeof password !== 'string' || password.length < 12) return res.sendStatus(400);
  const result = db.prepare('UPDATE users SET hash = ?, reset_token = NULL WHERE reset_token = ? AND reset_until > ?')
    .run(await bcrypt.hash(password, 12), digest(String(token)), Date.now());
  res.sendStatus(result.changes ? 204 : 400);
});

router.post('/preferences', requireLogin, (req, res) => {
  const prefs = merge(JSON.parse(req.user.prefs), req.body);
  db.prepare('UPDATE users SET prefs = ? WHERE id = ?').run(JSON.stringify(prefs), req.user.id);
  res.json(prefs);
});

router.get('/messages/:id', requireLogin, (req, res) => {
  const message = db.prepare('SELECT * FROM messages WHERE id = ?').get(req.params.id); // flaw: 639
  message ? res.json(message) : res.sendStatus(404);
});

router.delete('/messages/:id', requireLogin, (req, res) => {
  db.prepare('DELETE FROM messages WHERE id = ? AND recipient_id = ?').run(req.params.id, req.user.id);
  res.sendStatus(204);
});

module.exports = router;
