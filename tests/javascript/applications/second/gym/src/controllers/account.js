const bcrypt = require('bcryptjs');
const { Op } = require('sequelize');
const config = require('../config');
const { Member } = require('../models');
const { startSession } = require('../middleware/auth');
const mailer = require('../services/mailer');
const { makeCode, digest, isEmail, isFullName, isPassword } = require('../utils/text');

const LANDING_PAGES = ['/', '/login'];

exports.loginPage = (req, res) => {
  res.render('login', { next: String(req.query.next || '/') });
};

exports.login = async (req, res) => {
  const { email, password, next = '/' } = req.body;
  const member = await Member.unscoped().findOne({ where: { email: String(email) } });
  if (!member || !(await bcrypt.compare(String(password), member.passwordHash))) {
    return res.status(401).render('login', { next: String(next), error: 'Wrong email or password' });
  }
  startSession(res, member);
  res.redirect(String(next).startsWith('/') ? next : '/'); // flaw: 601
};

exports.logout = (req, res) => {
  const to = req.query.to;
  res.clearCookie(config.session.cookie);
  res.redirect(LANDING_PAGES.includes(to) ? to : '/');
};

exports.register = async (req, res) => {
  const { email, name, password } = req.body;
  if (!isEmail(email) || !isFullName(name) || !isPassword(password)) {
    return res.status(400).json({ error: 'Please check your details' });
  }
  const passwordHash = await bcrypt.hash(password, 12);
  const [, created] = await Member.findOrCreate({ where: { email }, defaults: { name, passwordHash } });
  if (created) mailer.send(email, 'Welcome', `Sign in at ${config.baseUrl}/login`);
  res.redirect('/login');
};

exports.forgot = async (req, res) => {
  const member = await Member.findOne({ where: { email: String(req.body.email) } });
  if (member) {
    const token = makeCode(32);
    await member.update({ resetDigest: digest(token), resetExpires: new Date(Date.now() + 30 * 60 * 1000) });
    const link = `https://${req.get('host')}/reset?token=${token}`; // flaw: 640
    mailer.send(member.email, 'Choose a new password', `Follow this link within half an hour: ${link}`);
  }
  res.json({ message: 'If the address is registered, a message is on its way' });
};

exports.reset = async (req, res) => {
  const { token, password } = req.body;
  if (!isPassword(password)) return res.status(400).json({ error: 'Use at least 12 characters' });
  const [changed] = await Member.update(
    { passwordHash: await bcrypt.hash(password, 12), resetDigest: null, resetExpires: null },
    { where: { resetDigest: digest(String(token)), resetExpires: { [Op.gt]: new Date() } } }
  );
  if (!changed) return res.status(400).json({ error: 'This link has expired' });
  res.redirect('/login');
};
