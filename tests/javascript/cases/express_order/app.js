const express = require('express')
const { needLogin, needAdmin, loadUser } = require('./guards')
const db = require('./db')
const app = express()

app.use(loadUser)
app.delete('/early/:id', async (req, res) => { // flaw: 306
  await db.query('DELETE FROM notes WHERE id = $1', [req.params.id])
  res.end()
})
app.use('/notes', needLogin, require('./notes'))
app.use(needLogin)
app.get('/admin/users', async (req, res) => res.json((await db.query('SELECT name FROM users')).rows)) // flaw: 862
app.get('/admin/names', needAdmin, async (req, res) => res.json((await db.query('SELECT name FROM users')).rows))
require('./more')(app)
