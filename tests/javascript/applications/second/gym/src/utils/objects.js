const isObject = (value) => value !== null && typeof value === 'object' && !Array.isArray(value);

function applyChanges(target, changes) {
  for (const key of Object.keys(changes)) {
    if (isObject(changes[key]) && isObject(target[key])) {
      applyChanges(target[key], changes[key]);
    } else {
      target[key] = changes[key]; // flaw: 1321
    }
  }
  return target;
}

module.exports = { applyChanges };
