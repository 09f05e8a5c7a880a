const { Lesson, Review, Member } = require('../models');
const timetable = require('../services/timetable');
const { escapeHtml } = require('../utils/text');

exports.search = async (req, res) => {
  const { q, club, sort, page } = req.query;
  res.json(await timetable.search({ text: q, club, sort, page }));
};

exports.page = async (req, res) => {
  const lesson = await Lesson.findByPk(req.params.id, {
    include: { model: Review, as: 'reviews', include: { model: Member, attributes: ['name'] } },
  });
  if (!lesson) return res.status(404).send(`<p>There is no lesson ${escapeHtml(req.params.id)}.</p>`);
  res.render('lesson', {
    title: lesson.title,
    summary: `<b>${escapeHtml(lesson.level)}</b> at ${escapeHtml(lesson.club)}`,
    reviews: lesson.reviews.map((review) => ({
      author: review.Member.name,
      stars: review.stars,
      text: review.text.replace(/\n/g, '<br>'),
    })),
  });
};

exports.addReview = async (req, res) => {
  const lessonId = parseInt(req.params.id, 10);
  const stars = Math.min(5, Math.max(1, Number(req.body.stars) || 1));
  await Review.create({ lessonId, memberId: req.member.id, stars, text: String(req.body.text).slice(0, 2000) });
  res.redirect(`/lessons/${lessonId}`);
};
