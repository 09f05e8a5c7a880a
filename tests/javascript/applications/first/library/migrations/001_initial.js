exports.up = (knex) => knex.schema
  .createTable('members', (t) => {
    t.increments();
    t.string('email').notNullable().unique();
    t.string('password_hash').notNullable();
    t.string('role').notNullable().defaultTo('member');
    ['display_name', 'phone', 'favourite_genre', 'avatar', 'reset_hash'].forEach((c) => t.string(c));
    t.integer('session_version').notNullable().defaultTo(0);
    t.boolean('reminders').defaultTo(true);
    t.boolean('newsletter').defaultTo(false);
    t.dateTime('reset_expires');
  })
  .createTable('books', (t) => {
    t.increments();
    ['title', 'author', 'genre', 'cover'].forEach((c) => t.string(c));
    t.integer('year');
    t.text('summary');
  })
  .createTable('reviews', (t) => {
    t.increments();
    t.integer('book_id').unsigned().references('books.id');
    t.integer('member_id').unsigned().references('members.id');
    t.text('body');
  })
  .createTable('loans', (t) => {
    t.increments();
    t.integer('book_id').unsigned().references('books.id');
    t.integer('member_id').unsigned().references('members.id');
    t.date('due_on');
    t.date('returned_on');
    t.integer('renewals').defaultTo(0);
    t.integer('fine_cents').defaultTo(0);
  });

exports.down = (knex) => knex.schema.dropTable('loans').dropTable('reviews').dropTable('books').dropTable('members');
