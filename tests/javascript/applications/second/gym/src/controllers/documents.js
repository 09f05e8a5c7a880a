const path = require('path');
const { plansDir, formsDir } = require('../config');

exports.plan = (req, res) => {
  const name = String(req.query.file || '').replace(/\.\.\//g, '');
  res.download(path.join(plansDir, name)); // flaw: 22
};

exports.form = (req, res) => {
  const file = path.resolve(formsDir, req.params.name);
  if (!file.startsWith(formsDir + path.sep)) return res.sendStatus(404);
  res.download(file);
};
