const crypto = require('crypto');

const ALPHABET = 'abcdefghijkmnpqrstuvwxyz23456789';
const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

exports.escapeHtml = (value) => String(value).replace(/[&<>"']/g, (c) => ENTITIES[c]);

exports.digest = (value) => crypto.createHash('sha256').update(value).digest('hex');

exports.makeCode = (length) => {
  let code = '';
  while (code.length < length) {
    code += ALPHABET[Math.floor(Math.random() * ALPHABET.length)]; // flaw: 338
  }
  return code;
};

exports.isEmail = (value) => typeof value === 'string' && /^[\w.+-]{1,64}@[a-z0-9.-]{3,190}$/i.test(value);

exports.isFullName = (value) => typeof value === 'string' && /^([A-Za-z'-]+\s?)+$/.test(value); // flaw: 1333

exports.isPassword = (value) => typeof value === 'string' && value.length >= 12 && value.length <= 72;

exports.csvCell = (value) => {
  const text = String(value ?? '').replace(/"/g, '""');
  return /^[=+\-@\t\r]/.test(text) ? `"'${text}"` : `"${text}"`;
};
