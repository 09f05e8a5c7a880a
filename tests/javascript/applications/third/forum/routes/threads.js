const router = require('express').Router();
const { db, searchThreads, listThreads } = require('../lib/db');
const { requireLogin } = require('../lib/auth');
const { readAttachment, readAvatar, paragraphs } = require('../lib/util');

router.get('/', (req, res) => {
  res.render('index', { threads: listThreads(req.query.sort), q: '' });
});

router.get('/search', (req, res) => {
  const q = String(req.query.q || '');
  res.render('index', { threads: searchThreads(q), q });
});

router.get('/threads/:id', (req, res) => {
  const thread = db.prepare('SELECT id, title, body FROM threads WHERE id = ?').get(req.params.id);
  if (!thread) return res.status(404).send(`<h1>No thread ${req.params.id}</h1>`); // flaw: 79
  res.render('thread', { thread, bodyHtml: paragraphs(thread.body) });
});

router.post('/threads', requireLogin, (req, res) => {
  const result = db.prepare('INSERT INTO threads (user_id, title, body) VALUES (?, ?, ?)')
    .run(req.user.id, String(req.body.title), String(req.body.body));
  res.redirect(`/threads/${result.lastInsertRowid}`);
});

router.get('/preview', requireLogin, async (req, res) => {
  const page = await fetch(req.query.url, { signal: AbortSignal.timeout(4000) }); // flaw: 918
  res.json({ excerpt: (await page.text()).slice(0, 500) });
});

router.get('/attachments', async (req, res) => {
  res.type('application/octet-stream').send(await readAttachment(String(req.query.name)));
});

router.get('/avatars/:name', async (req, res) => {
  res.type('png').send(await readAvatar(req.params.name));
});

module.exports = router;
