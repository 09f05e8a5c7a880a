const { promisify } = require('util');
const router = require('express').Router();
const { rateLimit } = require('express-rate-limit');
const members = require('../services/members');
const mail = require('../services/mail');
const { text, isEmail } = require('../lib/text');

const attempts = rateLimit({ windowMs: 15 * 60 * 1000, limit: 10 });
const LANDING_PAGES = ['/', '/login', '/kiosk.html'];

router.get('/login', (req, res) => res.render('login', { next: text(req.query.next) }));

router.post('/login', attempts, async (req, res) => {
  const member = await members.authenticate(text(req.body.email), text(req.body.password));
  if (!member) return res.status(401).render('message', { text: 'Wrong e-mail or password.' });
  await promisify(req.session.regenerate).call(req.session);
  req.session.memberId = member.id;
  req.session.version = member.session_version;
  const target = text(req.body.next);
  res.redirect(target.startsWith('/') ? target : '/account'); // flaw: 601
});

router.post('/logout', (req, res) => {
  const target = LANDING_PAGES.includes(req.body.next) ? req.body.next : '/';
  req.session.destroy(() => res.redirect(target));
});

router.post('/register', attempts, async (req, res) => {
  const email = text(req.body.email);
  const password = text(req.body.password);
  if (!isEmail(email) || password.length < 12) {
    return res.status(400).render('message', { text: 'Give an e-mail address and a password of 12 characters or more.' });
  }
  await members.register(email, text(req.body.name).slice(0, 80), password);
  res.redirect('/login');
});

router.post('/forgot', attempts, async (req, res) => {
  const reset = await members.startReset(text(req.body.email));
  if (reset) mail.sendReset(reset).catch((err) => console.error('mail failed', err.code));
  res.render('message', { text: 'If we know that address, a link is on its way.' });
});

router.get('/reset', (req, res) => res.render('reset', { token: text(req.query.token) }));

router.post('/reset', attempts, async (req, res) => {
  const password = text(req.body.password);
  const changed = password.length >= 12 && (await members.finishReset(text(req.body.token), password));
  res.render('message', { text: changed ? 'Password changed.' : 'The link has expired or the password is too short.' });
});

module.exports = router;
