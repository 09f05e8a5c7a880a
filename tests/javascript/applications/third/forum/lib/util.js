const fs = require('fs/promises');
const path = require('path');

const UPLOADS = path.join(__dirname, '..', 'uploads');

function merge(target, source) {
  for (const key of Object.keys(source)) {
    if (source[key] && typeof source[key] === 'object') {
      target[key] = merge(target[key] || {}, source[key]); // flaw: 1321
    } else {
      target[key] = source[key];
    }
  }
  return target;
}

function readAttachment(name) {
  return fs.readFile(path.join(UPLOADS, 'attachments', name)); // flaw: 22
}

function readAvatar(name) {
  return fs.readFile(path.join(UPLOADS, 'avatars', `${path.basename(name)}.png`));
}

function paragraphs(text) {
  const escaped = text.replace(/[&<>"']/g, (c) => `&#${c.charCodeAt(0)};`);
  return escaped.split('\n\n').map((part) => `<p>${part}</p>`).join('');
}

module.exports = { merge, readAttachment, readAvatar, paragraphs };
