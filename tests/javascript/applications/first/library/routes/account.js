const router = require('express').Router();
const books = require('../services/books');
const loans = require('../services/loans');
const members = require('../services/members');
const uploads = require('../middleware/uploads');

router.get('/', async (req, res) => {
  const [borrowed, suggestions] = await Promise.all([loans.forMember(req.member.id), books.suggestedFor(req.member)]);
  res.render('account', { borrowed, suggestions });
});

router.post('/profile', async (req, res) => {
  const { _csrf, ...profile } = req.body;
  await members.update(req.member.id, profile); // flaw: 915
  res.redirect('/account');
});

router.post('/notifications', async (req, res) => {
  const choices = Object.fromEntries(['reminders', 'newsletter'].map((key) => [key, req.body[key] === 'on']));
  await members.update(req.member.id, choices);
  res.redirect('/account');
});

router.post('/avatar', uploads.avatar, async (req, res) => {
  if (!req.file) return res.sendStatus(400);
  await members.update(req.member.id, { avatar: req.file.filename });
  res.json({ url: `/avatars/${req.file.filename}` });
});

router.get('/loans/:id/receipt', async (req, res) => {
  const loan = await loans.receipt(req.params.id);
  if (!loan) return res.sendStatus(404);
  res.render('message', { text: `${loan.title}, lent to ${loan.display_name} (${loan.email}), due ${loan.due_on}` });
});

router.post('/loans/:id/renew', async (req, res) => {
  const renewed = await loans.renew(req.params.id, req.member.id);
  res.render('message', { text: renewed ? 'Renewed for three weeks.' : 'This loan cannot be renewed.' });
});

module.exports = router;
