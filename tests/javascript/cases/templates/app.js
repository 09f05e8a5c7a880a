const app = require('express')()
app.get('/a', (req, res) => res.render('list.hbs', { items: [{ name: req.query.a, kind: 'x' }], title: 'x' }))
app.get('/b', (req, res) => res.render('card', { items: [req.query.b], title: 'x' }))
