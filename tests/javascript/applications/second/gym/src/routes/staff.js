const router = require('express').Router();
const { requireLogin, requireRole } = require('../middleware/auth');
const staff = require('../controllers/staff');

router.use(requireLogin);

router.get('/members', requireRole('manager'), staff.listMembers);
router.get('/members/export', staff.exportMembers);
router.put('/members/:id/role', requireRole('manager'), staff.setRole);
router.post('/lessons', requireRole('trainer', 'manager'), staff.createLesson);
router.get('/attendance', requireRole('trainer', 'manager'), staff.attendance);

module.exports = router;
