const router = require('express').Router();
const { requireLogin } = require('../middleware/auth');
const lessons = require('../controllers/lessons');
const bookings = require('../controllers/bookings');
const profile = require('../controllers/profile');
const documents = require('../controllers/documents');

router.get('/lessons', lessons.search);

router.use(requireLogin);

router.post('/lessons/:id/reviews', lessons.addReview);
router.get('/bookings', bookings.list);
router.post('/bookings', bookings.create);
router.patch('/bookings/:id', bookings.updateNote);
router.delete('/bookings/:id', bookings.cancel);
router.get('/me', profile.show);
router.put('/me', profile.update);
router.patch('/me/preferences', profile.savePreferences);
router.get('/me/popular', profile.popularNearby);
router.post('/me/targets', profile.targets);
router.get('/plans', documents.plan);

module.exports = router;
