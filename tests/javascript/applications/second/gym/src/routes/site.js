const router = require('express').Router();
const rateLimit = require('express-rate-limit');
const account = require('../controllers/account');
const lessons = require('../controllers/lessons');
const documents = require('../controllers/documents');

const attempts = rateLimit({ windowMs: 15 * 60 * 1000, limit: 10 });

router.get('/', (req, res) => res.render('timetable'));
router.get('/login', account.loginPage);
router.post('/login', attempts, account.login);
router.post('/logout', account.logout);
router.post('/register', attempts, account.register);
router.post('/forgot', attempts, account.forgot);
router.get('/reset', (req, res) => res.render('reset', { token: String(req.query.token || '') }));
router.post('/reset', attempts, account.reset);
router.get('/lessons/:id', lessons.page);
router.get('/forms/:name', documents.form);

module.exports = router;
