const path = require('path');
const express = require('express');
const helmet = require('helmet');
const cookieParser = require('cookie-parser');
const rateLimit = require('express-rate-limit');
const { engine } = require('express-handlebars');
const config = require('./config');
const { sequelize } = require('./models');
const { loadMember, sameOrigin } = require('./middleware/auth');

const app = express();

app.engine('hbs', engine({ extname: '.hbs' }));
app.set('view engine', 'hbs');
app.set('views', path.join(config.root, 'views'));
app.set('trust proxy', 1);

app.use(helmet({ referrerPolicy: { policy: 'same-origin' } }));
app.use(rateLimit({ windowMs: 60 * 1000, limit: 300 }));
app.use(express.static(path.join(config.root, 'public')));
app.use('/vendor', express.static(path.dirname(require.resolve('jquery'))));
app.use(express.json());
app.use(express.urlencoded({ extended: false }));
app.use(cookieParser());
app.use(sameOrigin);
app.use(loadMember);

app.use('/', require('./routes/site'));
app.use('/api', require('./routes/api'));
app.use('/staff', require('./routes/staff'));

app.use((err, req, res, next) => {
  if (res.headersSent) return next(err);
  console.error(err);
  res.status(err.status || 500).json({ error: 'The request could not be completed' });
});

sequelize.sync().then(() => app.listen(config.port));
