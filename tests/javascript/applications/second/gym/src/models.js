const { Sequelize, DataTypes } = require('sequelize');
const config = require('./config');

const { STRING, TEXT, INTEGER, DATE, JSON: JSON_COLUMN } = DataTypes;
const sequelize = new Sequelize({ dialect: 'sqlite', storage: config.databaseFile, logging: false });

const Member = sequelize.define(
  'Member',
  {
    email: { type: STRING, unique: true, allowNull: false },
    name: { type: STRING, allowNull: false },
    homeClub: { type: STRING, defaultValue: 'central' },
    role: { type: STRING, defaultValue: 'member' },
    preferences: { type: JSON_COLUMN, defaultValue: {} },
    passwordHash: STRING,
    resetDigest: STRING,
    resetExpires: DATE,
  },
  { defaultScope: { attributes: { exclude: ['passwordHash', 'resetDigest', 'resetExpires'] } } }
);

const Lesson = sequelize.define('Lesson', { title: STRING, club: STRING, level: STRING, startsAt: DATE });
const Booking = sequelize.define('Booking', { note: TEXT });
const Review = sequelize.define('Review', { stars: INTEGER, text: TEXT });

Booking.belongsTo(Member, { foreignKey: 'memberId' });
Booking.belongsTo(Lesson, { foreignKey: 'lessonId' });
Review.belongsTo(Member, { foreignKey: 'memberId' });
Lesson.hasMany(Review, { foreignKey: 'lessonId', as: 'reviews' });

module.exports = { sequelize, Member, Lesson, Booking, Review };
