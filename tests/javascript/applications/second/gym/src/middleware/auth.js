const jwt = require('jsonwebtoken');
const { session, baseUrl } = require('../config');
const { Member } = require('../models');

function startSession(res, member) {
  const token = jwt.sign({ sub: String(member.id) }, session.secret, { expiresIn: session.lifetime });
  res.cookie(session.cookie, token, { httpOnly: true, secure: true, sameSite: 'strict' });
}

async function loadMember(req, res, next) {
  try {
    const claims = jwt.verify(req.cookies[session.cookie], session.secret, { algorithms: ['HS256'] });
    req.member = await Member.findByPk(claims.sub);
  } catch {
    req.member = null;
  }
  res.locals.memberName = req.member?.name;
  next();
}

function requireLogin(req, res, next) {
  if (!req.member) return res.status(401).json({ error: 'Please sign in' });
  next();
}

const requireRole = (...roles) => (req, res, next) => {
  if (!roles.includes(req.member?.role)) return res.status(403).json({ error: 'Not allowed' });
  next();
};

function sameOrigin(req, res, next) {
  if (req.method === 'GET' || req.method === 'HEAD' || req.get('origin') === baseUrl) return next();
  res.sendStatus(403);
}

module.exports = { startSession, loadMember, requireLogin, requireRole, sameOrigin };
