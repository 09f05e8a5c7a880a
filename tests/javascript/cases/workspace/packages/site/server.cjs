const shell = require('@acme/shell')
const { list } = require('@acme/shell/tools/list')
require('node:http').createServer((req, res) => {
  const query = new URL(req.url, 'http://localhost').searchParams
  list(query.get('folder'))
  shell.show(query.get('file'))
})
