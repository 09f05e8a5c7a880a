const path = require('path');
const express = require('express');
const session = require('express-session');
const helmet = require('helmet');
const { loadUser, sameOrigin } = require('./lib/auth');

const app = express();
app.set('view engine', 'ejs');
app.set('views', path.join(__dirname, 'views'));
app.set('trust proxy', 1);
app.use(helmet({ contentSecurityPolicy: false, referrerPolicy: { policy: 'same-origin' } }));
app.use(express.urlencoded({ extended: false }));
app.use(express.json());
app.use(express.static(path.join(__dirname, 'public')));
app.use(session({
  secret: 'forum-session-2f8c1b7e94d0', // flaw: 798
  resave: false,
  saveUninitialized: false,
  cookie: { httpOnly: true, secure: true, sameSite: 'lax', maxAge: 86400000 },
}));
app.use(sameOrigin, loadUser);

app.use('/account', require('./routes/account'));
app.use('/admin', require('./routes/admin'));
app.use('/', require('./routes/threads'));

app.use((err, req, res, next) => {
  console.error(err);
  res.status(500).send('Something went wrong');
});
app.listen(process.env.PORT || 3000);
