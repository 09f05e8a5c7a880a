type Tree = Record<string, any>;

export function mergeDeep(target: Tree, source: Tree): Tree {
  for (const [key, value] of Object.entries(source)) {
    if (value && typeof value === "object" && !Array.isArray(value)) {
      target[key] = mergeDeep(target[key] ?? {}, value); // flaw: 1321
    } else {
      target[key] = value;
    }
  }
  return target;
}

export const first = (value: string | string[] | undefined) => (Array.isArray(value) ? value[0] : value) ?? "";
