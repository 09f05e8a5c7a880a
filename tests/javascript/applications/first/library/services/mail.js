const nodemailer = require('nodemailer');
const { smtpUrl, baseUrl } = require('../config');

const transport = nodemailer.createTransport(smtpUrl);

exports.sendReset = ({ to, token }) => transport.sendMail({
  from: 'desk@library.example.org',
  to,
  subject: 'Choose a new password',
  text: `Follow this link within the hour: ${baseUrl}/reset?token=${token}`,
});
