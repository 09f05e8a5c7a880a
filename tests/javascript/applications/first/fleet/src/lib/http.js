export function httpError(statusCode, message) {
  return Object.assign(new Error(message), { statusCode });
}

export function found(document) {
  if (!document) throw httpError(404, 'Not found');
  return document;
}

export function strings(...names) {
  const properties = Object.fromEntries(names.map((name) => [name, { type: 'string', maxLength: 200 }]));
  return { type: 'object', required: names, additionalProperties: false, properties };
}

export function escapeHtml(value) {
  return String(value ?? '').replace(/[&<>"']/g, (c) => `&#${c.charCodeAt(0)};`);
}
