import path from 'node:path';

function required(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} must be set`);
  return value;
}

export default {
  port: Number(process.env.PORT ?? 8080),
  mongoUrl: required('MONGO_URL'),
  jwtSecret: required('JWT_SECRET'),
  fuelCardKey: required('FUEL_CARD_KEY'),
  dashboardOrigin: process.env.DASHBOARD_ORIGIN ?? 'https://fleet.example.com',
  dataDir: path.resolve(process.env.DATA_DIR ?? 'data'),
};
