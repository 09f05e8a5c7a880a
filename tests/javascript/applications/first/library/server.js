const path = require('path');
const express = require('express');
const helmet = require('helmet');
const session = require('express-session');
const { rateLimit } = require('express-rate-limit');
const { ConnectSessionKnexStore } = require('connect-session-knex');
const { csrfSync } = require('csrf-sync');
const config = require('./config');
const db = require('./lib/db');
const { loadMember, requireLogin } = require('./middleware/auth');

const app = express();
const csrf = csrfSync({ getTokenFromRequest: (req) => req.body?._csrf || req.get('x-csrf-token') });

app.set('view engine', 'ejs');
app.set('views', path.join(__dirname, 'views'));
app.set('trust proxy', 1);

app.use(helmet({ contentSecurityPolicy: { directives: { scriptSrc: ["'self'", "'unsafe-inline'"], scriptSrcAttr: null } } })); // flaw: 693
app.use(rateLimit({ windowMs: 60 * 1000, limit: 300 }));
app.use(express.static(config.publicDir));
app.use(express.urlencoded({ extended: false }));
app.use(session({
  secret: config.sessionSecret,
  store: new ConnectSessionKnexStore({ knex: db }),
  resave: false,
  saveUninitialized: false,
  cookie: { httpOnly: true, secure: true, sameSite: 'lax', maxAge: 8 * 60 * 60 * 1000 },
}));
app.use(csrf.csrfSynchronisedProtection);
app.use(loadMember);
app.use((req, res, next) => {
  res.locals.csrfToken = csrf.generateToken(req);
  next();
});

app.use(require('./routes/auth'));
app.use(require('./routes/catalogue'));
app.use('/account', requireLogin, require('./routes/account'));
app.use('/desk', requireLogin, require('./routes/desk'));

app.use((err, req, res, next) => {
  console.error(err);
  res.status(err.status || 500).render('message', { text: 'Something went wrong.' });
});

app.listen(config.port);
