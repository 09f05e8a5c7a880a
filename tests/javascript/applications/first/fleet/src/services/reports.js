import { escapeHtml, httpError } from '../lib/http.js';

const TOTALS = new Map([
  ['distance', (trip) => trip.distance ?? 0],
  ['fuel', (trip) => trip.fuel ?? 0],
]);

export function total(trips, metric) {
  const measure = TOTALS.get(metric);
  if (!measure) throw httpError(400, 'Unknown metric');
  return trips.reduce((sum, trip) => sum + measure(trip), 0);
}

export function costs(trips, formula) {
  const cost = new Function('distance', 'fuel', `return (${formula});`); // flaw: 94
  return trips.map((trip) => ({ id: trip.id, cost: Number(cost(trip.distance, trip.fuel)) }));
}

export function logbook(trips, heading) {
  const rows = trips.map((trip) => `<tr><td>${escapeHtml(trip.destination)}</td><td>${Number(trip.distance)}</td></tr>`);
  return [
    '<!doctype html><meta charset="utf-8">',
    `<h1>${escapeHtml(heading)}</h1>`,
    `<table>${rows.join('')}</table>`,
  ].join('\n');
}
