"""Follow values into EJS, Pug and Handlebars."""
