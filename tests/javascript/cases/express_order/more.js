const db = require('./db')
module.exports = (app) => {
  app.delete('/late/:id', async (req, res) => {
    await db.query('DELETE FROM notes WHERE id = $1 AND user_id = $2', [req.params.id, req.user.id])
    res.end()
  })
}
