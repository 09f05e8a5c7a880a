const crypto = require('crypto');
const path = require('path');
const multer = require('multer');
const { publicDir } = require('../config');

const limits = { fileSize: 2 * 1024 * 1024, files: 1 };
const EXTENSIONS = new Map([['image/png', '.png'], ['image/jpeg', '.jpg']]);

exports.cover = multer({
  limits,
  fileFilter: (req, file, done) => done(null, EXTENSIONS.has(file.mimetype)),
  storage: multer.diskStorage({
    destination: path.join(publicDir, 'covers'),
    filename: (req, file, done) => done(null, crypto.randomUUID() + EXTENSIONS.get(file.mimetype)),
  }),
}).single('cover');

exports.avatar = multer({
  limits,
  fileFilter: (req, file, done) => done(null, file.mimetype.startsWith('image/')),
  storage: multer.diskStorage({
    destination: path.join(publicDir, 'avatars'),
    filename: (req, file, done) => done(null, crypto.randomUUID() + path.extname(file.originalname)), // flaw: 434
  }),
}).single('avatar');
