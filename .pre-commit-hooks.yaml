- id: rave
  name: rave check
  description: Check C, Python and JavaScript for weaknesses, and prove what can be proved.
  entry: rave check --force-exclude
  language: python
  files: \.(c|h|py|pyw|wsgi|ipynb|[cm]?[jt]s|[jt]sx|vue|svelte|ejs|pug|hbs|handlebars|html?|j2|jinja2?)$
  # One process sees all files, so that it can link them.
  require_serial: true
