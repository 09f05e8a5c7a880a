const nodemailer = require('nodemailer');
const { smtpUrl } = require('../config');

const transport = nodemailer.createTransport(smtpUrl);

exports.send = (to, subject, text) =>
  transport
    .sendMail({ from: 'desk@gym.example.com', to, subject, text })
    .catch((err) => console.error('Mail was not sent', err.code));
