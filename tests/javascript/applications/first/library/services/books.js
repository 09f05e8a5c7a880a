const db = require('../lib/db');
const { pageSize } = require('../config');

const SORT_COLUMNS = ['title', 'author', 'year'];

function ordering({ sort, dir }) {
  const column = SORT_COLUMNS.includes(sort) ? sort : 'title';
  return `${column} ${dir || 'asc'}`; // flaw: 89
}

exports.search = (options) => {
  const query = db('books').select('id', 'title', 'author', 'year');
  if (options.term) {
    const like = `%${options.term}%`;
    query.whereRaw('(title LIKE ? OR author LIKE ?)', [like, like]);
  }
  return query.orderByRaw(ordering(options)).limit(pageSize).offset((options.page - 1) * pageSize);
};

exports.byId = (id) => db('books').where({ id }).first();

exports.byIds = async (ids) => {
  if (!ids.length) return [];
  const marks = ids.map(() => '?').join(', ');
  const [rows] = await db.raw(`SELECT id, title, author FROM books WHERE id IN (${marks})`, ids);
  return rows;
};

exports.suggestedFor = async (member) => {
  let sql = 'SELECT id, title FROM books WHERE id NOT IN (SELECT book_id FROM loans WHERE member_id = ?)';
  if (member.favourite_genre) {
    sql += ` AND genre = '${member.favourite_genre}'`; // flaw: 89
  }
  const [rows] = await db.raw(`${sql} ORDER BY year DESC LIMIT 5`, [member.id]);
  return rows;
};

exports.reviews = (bookId) => db('reviews')
  .join('members', 'members.id', 'reviews.member_id')
  .where('reviews.book_id', bookId)
  .select('reviews.id', 'reviews.body', 'members.display_name');
