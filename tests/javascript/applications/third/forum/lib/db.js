const Database = require('better-sqlite3');

const db = new Database(process.env.DB_FILE || 'forum.db');
db.exec(`
  CREATE TABLE IF NOT EXISTS users (id INTEGER PRIMARY KEY, email TEXT UNIQUE, hash TEXT,
    role TEXT DEFAULT 'member', prefs TEXT DEFAULT '{}', reset_token TEXT, reset_until INTEGER);
  CREATE TABLE IF NOT EXISTS threads (id INTEGER PRIMARY KEY, user_id INTEGER, title TEXT, body TEXT);
  CREATE TABLE IF NOT EXISTS messages (id INTEGER PRIMARY KEY, recipient_id INTEGER, body TEXT);
`);

function searchThreads(term) {
  return db.prepare(`SELECT id, title FROM threads WHERE title LIKE '%${term}%'`).all(); // flaw: 89
}

function listThreads(sort) {
  const column = ['id', 'title'].includes(sort) ? sort : 'id';
  return db.prepare(`SELECT id, title FROM threads ORDER BY ${column} LIMIT 50`).all();
}

module.exports = { db, searchThreads, listThreads };
