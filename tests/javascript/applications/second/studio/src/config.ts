import path from 'node:path';

function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set`);
  return value;
}

const storage = path.resolve(process.env.STORAGE_DIR ?? 'storage');

export const config = {
  port: Number(process.env.PORT ?? 4000),
  webOrigin: required('WEB_ORIGIN'),
  mongoUrl: required('MONGO_URL'),
  tokenSecret: required('TOKEN_SECRET'),
  billingSecret: required('BILLING_SECRET'),
  masteringKey: required('MASTERING_KEY'),
  projectsDir: path.join(storage, 'projects'),
  presetsDir: path.join(storage, 'presets'),
};
