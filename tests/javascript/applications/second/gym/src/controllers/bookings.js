const { Booking, Lesson } = require('../models');

exports.list = async (req, res) => {
  res.json(await Booking.findAll({ where: { memberId: req.member.id }, include: Lesson }));
};

exports.create = async (req, res) => {
  const lesson = await Lesson.findByPk(Number(req.body.lessonId));
  if (!lesson) return res.sendStatus(404);
  const [booking] = await Booking.findOrCreate({ where: { lessonId: lesson.id, memberId: req.member.id } });
  res.status(201).json(booking);
};

exports.updateNote = async (req, res) => {
  const booking = await Booking.findByPk(req.params.id);
  if (!booking || booking.memberId !== req.member.id) return res.sendStatus(404);
  await booking.update(req.body, { fields: ['note'] });
  res.sendStatus(204);
};

exports.cancel = async (req, res) => {
  const booking = await Booking.findOne({ where: { id: req.params.id }, include: Lesson }); // flaw: 639
  if (!booking) return res.sendStatus(404);
  if (booking.Lesson.startsAt < new Date()) return res.status(409).json({ error: 'The lesson has started' });
  await booking.destroy();
  res.sendStatus(204);
};
