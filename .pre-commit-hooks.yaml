- id: rave
  name: rave check
  description: Check C and Python for weaknesses, and prove what can be proved.
  entry: rave check --force-exclude
  language: python
  files: \.(c|h|py|pyw|wsgi|ipynb|html?|j2|jinja2?)$
  # One process sees all files, so that it can link them.
  require_serial: true
