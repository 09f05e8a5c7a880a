const timetable = require('../services/timetable');
const { applyChanges } = require('../utils/objects');

const PERCENTAGES = [50, 65, 80, 90];

exports.show = (req, res) => {
  const { id, name, email, homeClub, preferences } = req.member;
  res.json({ id, name, email, homeClub, preferences });
};

exports.update = async (req, res) => {
  const { id, email, passwordHash, ...changes } = req.body;
  await req.member.update(changes); // flaw: 915
  res.sendStatus(204);
};

exports.savePreferences = async (req, res) => {
  const preferences = applyChanges(structuredClone(req.member.preferences), req.body);
  await req.member.update({ preferences });
  res.json(preferences);
};

exports.popularNearby = async (req, res) => {
  res.json(await timetable.popularFor(req.member));
};

exports.targets = (req, res) => {
  const formula = req.body.formula || 'weight * (1 + reps / 30)';
  const estimate = new Function('weight', 'reps', `return ${formula};`); // flaw: 94
  const maximum = Number(estimate(Number(req.body.weight), Number(req.body.reps)));
  res.json(PERCENTAGES.map((percent) => ({ percent, load: Math.round((maximum * percent) / 100) })));
};
