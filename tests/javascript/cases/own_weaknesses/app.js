const express = require('express')
const fs = require('fs')
const app = express()

function merge(target, source) {
  for (const key in source) {
    if (typeof source[key] === 'object') merge(target[key], source[key])
    else target[key] = source[key] // flaw: 1321
  }
}

function mergeWithCare(target, source) {
  for (const key of Object.keys(source)) {
    if (key === '__proto__' || key === 'constructor') continue
    if (typeof source[key] === 'object') mergeWithCare(target[key], source[key])
    else target[key] = source[key]
  }
}

function setByPath(object, path, value) {
  const keys = path.split('.')
  const last = keys.pop()
  keys.reduce((inner, key) => inner[key], object)[last] = value // flaw: 1321
}

app.post('/a', (req, res) => merge({ theme: {} }, req.body))
app.post('/b', (req, res) => mergeWithCare({ theme: {} }, req.body))
app.post('/c', (req, res) => setByPath({}, req.body.path, req.body.value))
app.post('/d', (req, res) => { const copy = {}; for (const key in req.body) copy[key] = req.body[key] })

app.get('/e', (req, res) => {
  if (req.query.name.includes('..')) return res.sendStatus(400)
  fs.readFileSync('/srv/' + req.query.name) // flaw: 843
})
app.get('/f', (req, res) => {
  if (typeof req.query.name !== 'string' || req.query.name.includes('..')) return res.sendStatus(400)
  fs.readFileSync('/srv/' + req.query.name)
})
app.get('/g/:name', (req, res) => {
  if (req.params.name.includes('..')) return res.sendStatus(400)
  fs.readFileSync('/srv/' + req.params.name)
})
