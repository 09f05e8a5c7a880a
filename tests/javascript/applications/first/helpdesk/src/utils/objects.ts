type Tree = Record<string, any>;

const RESERVED = new Set(["__proto__", "constructor", "prototype"]);

export function setPath(target: Tree, path: string, value: unknown) {
  const keys = path.split(".");
  let node = target;
  for (const key of keys.slice(0, -1)) node = node[key] ??= {};
  node[keys[keys.length - 1]] = value; // flaw: 1321
  return target;
}

export function merge(target: Tree, source: Tree) {
  for (const [key, value] of Object.entries(source)) {
    if (RESERVED.has(key)) continue;
    const nested = value && typeof value === "object" && !Array.isArray(value);
    target[key] = nested ? merge(Object.hasOwn(target, key) ? Object(target[key]) : {}, value) : value;
  }
  return target;
}
