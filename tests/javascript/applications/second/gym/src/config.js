const path = require('path');

const root = path.join(__dirname, '..');

module.exports = {
  root,
  port: Number(process.env.PORT) || 3000,
  baseUrl: process.env.BASE_URL || 'https://gym.example.com',
  databaseFile: process.env.DATABASE_FILE || path.join(root, 'data', 'gym.sqlite'),
  plansDir: path.join(root, 'data', 'plans'),
  formsDir: path.join(root, 'data', 'forms'),
  smtpUrl: process.env.SMTP_URL,
  session: {
    cookie: 'gym_session',
    secret: process.env.JWT_SECRET || 'gym-portal-secret', // flaw: 798
    lifetime: '8h',
  },
};
