const fs = require('fs/promises');
const path = require('path');
const router = require('express').Router();
const config = require('../config');
const db = require('../lib/db');
const books = require('../services/books');
const { requireLogin } = require('../middleware/auth');
const { text, highlight, paragraphs, escapeHtml } = require('../lib/text');

router.get('/', async (req, res) => {
  const options = {
    term: text(req.query.q).slice(0, 100),
    sort: text(req.query.sort),
    dir: text(req.query.dir),
    page: Math.max(parseInt(req.query.page, 10) || 1, 1),
  };
  const results = await books.search(options);
  res.render('search', { results, term: options.term, page: options.page, highlight });
});

router.get('/api/books', async (req, res) => {
  const ids = text(req.query.ids).split(',').filter(Boolean).slice(0, 50);
  res.json(await books.byIds(ids));
});

router.get('/books/:id', async (req, res) => {
  const book = await books.byId(req.params.id);
  if (!book) return res.status(404).send(`<p>We have no book numbered ${escapeHtml(req.params.id)}.</p>`);
  const reviews = await books.reviews(book.id);
  res.render('book', { book, reviews, paragraphs, summaryHtml: paragraphs(escapeHtml(book.summary)) });
});

router.post('/books/:id/reviews', requireLogin, async (req, res) => {
  const book = await books.byId(req.params.id);
  if (!book) return res.sendStatus(404);
  await db('reviews').insert({ book_id: book.id, member_id: req.member.id, body: text(req.body.body).slice(0, 4000) });
  res.redirect(`/books/${book.id}`);
});

router.post('/reviews/:id/delete', requireLogin, async (req, res) => {
  const review = await db('reviews').where({ id: req.params.id }).first();
  if (!review || review.member_id !== req.member.id) return res.sendStatus(404);
  await db('reviews').where({ id: review.id }).del();
  res.redirect(`/books/${review.book_id}`);
});

router.get('/guides/:name', async (req, res) => {
  const file = path.join(config.guidesDir, req.params.name); // flaw: 22
  res.type('application/pdf').send(await fs.readFile(file));
});

router.get('/newsletters', (req, res) => {
  const file = path.resolve(config.newslettersDir, text(req.query.issue));
  if (!file.startsWith(config.newslettersDir + path.sep)) return res.sendStatus(404);
  res.download(file);
});

module.exports = router;
