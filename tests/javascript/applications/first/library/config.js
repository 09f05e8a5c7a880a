const path = require('path');

module.exports = {
  port: Number(process.env.PORT) || 3000,
  baseUrl: process.env.BASE_URL || 'https://library.example.org',
  smtpUrl: process.env.SMTP_URL,
  sessionSecret: process.env.SESSION_SECRET || 'town-library-session', // flaw: 798
  publicDir: path.join(__dirname, 'public'),
  guidesDir: path.join(__dirname, 'storage', 'guides'),
  newslettersDir: path.join(__dirname, 'storage', 'newsletters'),
  pageSize: 20,
  maxRenewals: 3,
};
