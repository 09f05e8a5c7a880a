const { exec, execFile } = require('child_process');
const router = require('express').Router();
const { db } = require('../lib/db');
const { requireLogin, requireAdmin } = require('../lib/auth');

router.use(requireLogin);

router.get('/users', requireAdmin, (req, res) => {
  res.json(db.prepare('SELECT id, email, role FROM users').all());
});

router.post('/users/:id/role', (req, res) => { // flaw: 862
  const role = req.body.role === 'admin' ? 'admin' : 'member';
  db.prepare('UPDATE users SET role = ? WHERE id = ?').run(role, req.params.id);
  res.sendStatus(204);
});

router.post('/backup', requireAdmin, (req, res) => {
  exec(`tar czf backups/${req.body.label}.tgz uploads`, (err) => res.sendStatus(err ? 500 : 201)); // flaw: 78
});

router.get('/log', requireAdmin, (req, res) => {
  const lines = Math.min(Math.abs(parseInt(req.query.lines, 10)) || 100, 1000);
  execFile('tail', ['-n', String(lines), 'logs/access.log'], (err, out) => res.json({ log: err ? '' : out }));
});

module.exports = router;
