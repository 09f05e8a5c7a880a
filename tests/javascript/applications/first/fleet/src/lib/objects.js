const isObject = (value) => value !== null && typeof value === 'object' && !Array.isArray(value);

export function pick(source, keys) {
  return Object.fromEntries(keys.filter((key) => Object.hasOwn(source, key)).map((key) => [key, source[key]]));
}

export function setPath(target, dotted, value) {
  const keys = dotted.split('.');
  const last = keys.pop();
  let node = target;
  for (const key of keys) node = node[key] ??= {};
  node[last] = value; // flaw: 1321
}

export function merge(target, source) {
  for (const [key, value] of Object.entries(source)) {
    if (key === '__proto__' || key === 'constructor' || key === 'prototype') continue;
    if (isObject(value) && Object.hasOwn(target, key) && isObject(target[key])) merge(target[key], value);
    else target[key] = value;
  }
  return target;
}
