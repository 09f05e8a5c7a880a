packages: [jinja2, mako]
sinks:
  - {match: [jinja2.Template, mako.template.Template, "*{jinja_env,Environment(),?env,.env}.from_string"], kind: template, argument: 0|source|text, unless: {receiver: ".*Sandboxed.*"}}
misuses:
  - {match: jinja2.Environment, weakness: autoescape-off, doubt: true, mentions: (?i)html|flask|request, when: {autoescape: absent|False}}
roles:
  - {match: "jinja2.*.render", role: render_loaded, argument: made 0}
  - {match: "jinja2.*.render", role: unescaped, when: {made autoescape: absent|False}}
examples:
  - {cwe: 1336, code: "import jinja2\njinja2.Template(request.args['page'])"}
  - {cwe: 79, code: "import jinja2\njinja2.Template('<b>{{ name }}</b>').render(name=request.args['name'])"}
  - {code: "import jinja2\njinja2.Template('<b>{{ name }}</b>', autoescape=True).render(name=request.args['name'])"}
