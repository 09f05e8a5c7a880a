const ENTITIES = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

const text = (value) => (typeof value === 'string' ? value.trim() : '');
const escapeHtml = (value) => String(value ?? '').replace(/[&<>"']/g, (c) => ENTITIES[c]);
const escapeRegExp = (value) => value.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

function paragraphs(body) {
  return body.split('\n\n').map((part) => `<p>${part}</p>`).join('');
}

function highlight(title, term) {
  const html = escapeHtml(title);
  if (!term) return html;
  return html.replace(new RegExp(escapeRegExp(escapeHtml(term)), 'gi'), '<mark>$&</mark>');
}

function isEmail(value) {
  return /^([a-z0-9]+[._-]?)+@[a-z0-9.-]+$/i.test(value); // flaw: 1333
}

const isIsoDate = (value) => /^\d{4}-\d{2}-\d{2}$/.test(value);

module.exports = { text, escapeHtml, paragraphs, highlight, isEmail, isIsoDate };
