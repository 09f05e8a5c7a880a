const { QueryTypes } = require('sequelize');
const { sequelize } = require('../models');

const PAGE_SIZE = 25;
const BOOKED = 'SELECT l.title, COUNT(b.id) AS booked FROM Lessons l JOIN Bookings b ON b.lessonId = l.id';

const select = (sql, bind) => sequelize.query(sql, { bind, type: QueryTypes.SELECT });

function search({ text, club, sort, page }) {
  const values = [];
  let sql = "SELECT id, title, club, level, startsAt FROM Lessons WHERE startsAt > datetime('now')";
  if (text) {
    values.push(`%${text}%`);
    sql += ` AND title LIKE $${values.length}`;
  }
  if (club) {
    values.push(String(club));
    sql += ` AND club = $${values.length}`;
  }
  sql += ` ORDER BY ${sort || 'startsAt'}`; // flaw: 89
  sql += ` LIMIT ${PAGE_SIZE} OFFSET ${(parseInt(page, 10) || 0) * PAGE_SIZE}`;
  return select(sql, values);
}

function popularFor(member) {
  return select(`${BOOKED} WHERE l.club = '${member.homeClub}' GROUP BY l.title ORDER BY booked DESC LIMIT 5`); // flaw: 89
}

function attendance(club, direction) {
  const order = direction === 'asc' ? 'ASC' : 'DESC';
  return select(`${BOOKED} WHERE l.club = $1 GROUP BY l.title ORDER BY booked ${order}`, [club]);
}

module.exports = { search, popularFor, attendance };
