const db = require('../lib/db');
const { maxRenewals } = require('../config');

const GROUPINGS = new Map([['genre', 'b.genre'], ['author', 'b.author'], ['month', 'MONTH(l.due_on)']]);

const withTitles = () => db('loans').join('books', 'books.id', 'loans.book_id').select('loans.*', 'books.title');

exports.forMember = (memberId) => withTitles().where('loans.member_id', memberId);

exports.receipt = (id) => withTitles()
  .join('members', 'members.id', 'loans.member_id')
  .select('members.display_name', 'members.email')
  .where('loans.id', id) // flaw: 639
  .first();

exports.renew = (id, memberId) => db('loans')
  .where({ id, member_id: memberId, returned_on: null })
  .where('renewals', '<', maxRenewals)
  .update({ renewals: db.raw('renewals + 1'), due_on: db.raw('DATE_ADD(due_on, INTERVAL 21 DAY)') });

exports.checkIn = (id) => db('loans').where({ id }).update({ returned_on: new Date() });
exports.setFine = (id, cents) => db('loans').where({ id }).update({ fine_cents: cents });

exports.statistics = async (by, since, top) => {
  const group = GROUPINGS.get(by) || 'b.genre';
  const limit = Math.min(Math.max(parseInt(top, 10) || 10, 1), 100);
  const [rows] = await db.raw(
    `SELECT ${group} AS label, COUNT(*) AS total FROM loans l JOIN books b ON b.id = l.book_id
     WHERE l.due_on >= ? GROUP BY label ORDER BY total DESC LIMIT ${limit}`,
    [since],
  );
  return rows;
};
