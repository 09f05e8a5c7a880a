const crypto = require('crypto');
const bcrypt = require('bcrypt');
const db = require('../lib/db');

const digest = (token) => crypto.createHash('sha256').update(token).digest('hex');

exports.byId = (id) => db('members').where({ id }).first();
exports.update = (id, changes) => db('members').where({ id }).update(changes);

exports.register = async (email, name, password) => {
  const row = { email, display_name: name, password_hash: await bcrypt.hash(password, 12) };
  await db('members').insert(row).onConflict('email').ignore();
};

exports.authenticate = async (email, password) => {
  const member = await db('members').where({ email }).first();
  return member && (await bcrypt.compare(password, member.password_hash)) ? member : null;
};

exports.startReset = async (email) => {
  const member = await db('members').where({ email }).first();
  if (!member) return null;
  const token = Date.now().toString(36) + Math.random().toString(36).slice(2); // flaw: 338
  await exports.update(member.id, { reset_hash: digest(token), reset_expires: new Date(Date.now() + 3600000) });
  return { to: member.email, token };
};

exports.finishReset = async (token, password) => db('members')
  .where({ reset_hash: digest(token) })
  .where('reset_expires', '>', new Date())
  .update({
    password_hash: await bcrypt.hash(password, 12),
    reset_hash: null,
    session_version: db.raw('session_version + 1'),
  });
