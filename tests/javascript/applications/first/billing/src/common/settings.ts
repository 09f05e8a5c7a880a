export function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Missing setting ${name}`);
  return value;
}

export const DATA_DIR = process.env.DATA_DIR ?? '/srv/billing';
