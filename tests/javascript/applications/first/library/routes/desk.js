const router = require('express').Router();
const db = require('../lib/db');
const loans = require('../services/loans');
const members = require('../services/members');
const uploads = require('../middleware/uploads');
const { requireRole } = require('../middleware/auth');
const { text, isIsoDate } = require('../lib/text');

const staff = requireRole('librarian', 'admin');

router.post('/books', staff, uploads.cover, async (req, res) => {
  const { title, author, genre, summary, year } = req.body;
  const [id] = await db('books').insert({
    title: text(title),
    author: text(author),
    genre: text(genre),
    summary: text(summary),
    year: parseInt(year, 10) || null,
    cover: req.file ? req.file.filename : null,
  });
  res.status(201).json({ id });
});

router.get('/members/:id/loans', staff, async (req, res) => {
  res.json(await loans.forMember(req.params.id));
});

router.post('/loans/:id/check-in', staff, async (req, res) => {
  await loans.checkIn(req.params.id);
  res.sendStatus(204);
});

router.post('/loans/:id/waive-fine', async (req, res) => { // flaw: 862
  await loans.setFine(req.params.id, 0);
  res.sendStatus(204);
});

router.get('/statistics', staff, async (req, res) => {
  const since = text(req.query.since);
  res.json(await loans.statistics(req.query.by, isIsoDate(since) ? since : '2020-01-01', req.query.top));
});

router.post('/members/:id/role', requireRole('admin'), async (req, res) => {
  if (!['member', 'librarian'].includes(req.body.role)) return res.sendStatus(400);
  await members.update(req.params.id, { role: req.body.role });
  res.sendStatus(204);
});

module.exports = router;
