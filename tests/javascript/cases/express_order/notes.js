const router = require('express').Router()
const db = require('./db')
const caught = (handler) => (req, res, next) => Promise.resolve(handler(req, res, next)).catch(next)

router.post('/', caught(async (req, res) => {
  await db.query('INSERT INTO notes (user_id, body) VALUES ($1, $2)', [req.user.id, req.body.text])
  res.end()
}))
router.get('/', caught(async (req, res) => {
  const { rows } = await db.query('SELECT * FROM notes WHERE user_id = $1', [req.user.id])
  res.render('notes', { notes: rows, q: req.query.q })
}))
router.route('/:id')
  .get(caught(async (req, res) => {
    const { rows } = await db.query('SELECT * FROM notes WHERE id = $1', [req.params.id])
    if (rows[0].user_id !== req.user.id) return res.sendStatus(403)
    res.json(rows[0])
  }))
  .delete(caught(async (req, res) => {
    await db.query('DELETE FROM notes WHERE id = $1', [req.params.id]) // flaw: 639
    res.end()
  }))
module.exports = router
