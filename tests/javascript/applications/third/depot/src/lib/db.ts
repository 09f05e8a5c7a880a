import knex from 'knex';

export const db = knex({ client: 'pg', connection: process.env.DATABASE_URL });

export function itemsInAisle(aisle: string, order: string) {
  return db('items').where({ aisle }).orderByRaw(order); // flaw: 89
}

export function itemsNamed(term: string) {
  return db('items').whereRaw('lower(name) like ?', [`%${term.toLowerCase()}%`]).limit(100);
}

export function findShipment(id: number) {
  return db('shipments').where({ id }).first();
}
