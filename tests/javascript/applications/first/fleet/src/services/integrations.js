import https from 'node:https';
import axios from 'axios';
import { httpError } from '../lib/http.js';

const FEED_HOSTS = new Set(['prices.fuel.example.com', 'open-data.example.org']);

const geocoder = axios.create({ baseURL: 'https://geocode.example.com', timeout: 5000 });
const registry = axios.create({
  baseURL: 'https://registry.example.net',
  timeout: 5000,
  headers: { 'x-api-key': process.env.REGISTRY_KEY },
  httpsAgent: new https.Agent({ keepAlive: true, rejectUnauthorized: false }), // flaw: 295
});

export async function geocode(address) {
  const { data } = await geocoder.get('/v1/search', { params: { q: address } });
  return data.results;
}

export async function inspectionRecord(plate) {
  const { data } = await registry.get('/v2/inspections', { params: { plate } });
  return data;
}

export async function fuelPrices(feed) {
  const url = new URL(feed);
  if (url.protocol !== 'https:' || !FEED_HOSTS.has(url.host)) throw httpError(400, 'Unknown feed');
  const { data } = await axios.get(url.href, { timeout: 5000, maxRedirects: 0 });
  return data.prices;
}

export async function notify(company, event) {
  if (!company.webhookUrl) throw httpError(409, 'No webhook is set');
  const response = await axios.post(company.webhookUrl, event, { timeout: 5000, validateStatus: null }); // flaw: 918
  return { status: response.status, body: response.data };
}
