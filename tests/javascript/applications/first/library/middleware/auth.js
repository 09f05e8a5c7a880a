const members = require('../services/members');

async function loadMember(req, res, next) {
  const member = req.session.memberId ? await members.byId(req.session.memberId) : null;
  req.member = member && member.session_version === req.session.version ? member : null;
  res.locals.member = req.member;
  next();
}

function requireLogin(req, res, next) {
  if (req.member) return next();
  res.redirect(`/login?next=${encodeURIComponent(req.originalUrl)}`);
}

const requireRole = (...roles) => (req, res, next) => {
  if (roles.includes(req.member?.role)) return next();
  res.status(403).render('message', { text: 'This page is for library staff.' });
};

module.exports = { loadMember, requireLogin, requireRole };
