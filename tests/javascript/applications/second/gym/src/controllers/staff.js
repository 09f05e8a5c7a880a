const { Op } = require('sequelize');
const { Member, Lesson } = require('../models');
const timetable = require('../services/timetable');
const { csvCell } = require('../utils/text');

const ROLES = new Set(['member', 'trainer', 'manager']);

exports.listMembers = async (req, res) => {
  const where = { name: { [Op.like]: `%${req.query.q || ''}%` } };
  res.json(await Member.findAll({ where, limit: 100 }));
};

exports.exportMembers = async (req, res) => { // flaw: 862
  const members = await Member.findAll({ order: [['name', 'ASC']] });
  const rows = members.map((m) => [m.name, m.email, m.homeClub, m.role].map(csvCell).join(','));
  res.attachment('members.csv').send(rows.join('\n'));
};

exports.setRole = async (req, res) => {
  if (!ROLES.has(req.body.role)) return res.sendStatus(400);
  await Member.update({ role: req.body.role }, { where: { id: req.params.id } });
  res.sendStatus(204);
};

exports.createLesson = async (req, res) => {
  const { title, club, level, startsAt } = req.body;
  res.status(201).json(await Lesson.create({ title, club, level, startsAt }));
};

exports.attendance = async (req, res) => {
  res.json(await timetable.attendance(String(req.query.club), req.query.direction));
};
