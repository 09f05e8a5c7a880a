import https from 'node:https';
import axios from 'axios';
import { config } from '../config';

const LIBRARY_HOSTS = new Set(['samples.example.com', 'loops.example.org']);
const BINARY = { responseType: 'arraybuffer', timeout: 20_000, maxContentLength: 50 * 1024 * 1024 } as const;

const catalogue = axios.create({ baseURL: 'https://catalogue.example.org/v2', timeout: 5000 });

const mastering = axios.create({
  baseURL: 'https://mastering.example.com/api',
  headers: { authorization: `Bearer ${config.masteringKey}` },
  httpsAgent: new https.Agent({ keepAlive: true, rejectUnauthorized: false }), // flaw: 295
  timeout: 5000,
});

export async function download(address: string): Promise<Buffer> {
  const url = new URL(address);
  if (!['http:', 'https:'].includes(url.protocol) || url.hostname === 'localhost') {
    throw new Error('Unsupported link');
  }
  const response = await axios.get(url.href, BINARY); // flaw: 918
  return Buffer.from(response.data);
}

export async function fetchSample(address: string): Promise<Buffer> {
  const url = new URL(address);
  if (url.protocol !== 'https:' || !LIBRARY_HOSTS.has(url.host)) throw new Error('Unsupported link');
  const response = await axios.get(url.href, { ...BINARY, maxRedirects: 0 });
  return Buffer.from(response.data);
}

export async function lookupRecording(isrc: string) {
  const { data } = await catalogue.get(`/recordings?isrc=${encodeURIComponent(isrc)}`);
  return { title: data.title, writers: data.writers };
}

export async function masteringQuote(minutes: number) {
  const { data } = await mastering.post('/quotes', { minutes });
  return { price: data.price, currency: data.currency };
}
