packages: [ejs, pug, handlebars, mustache, nunjucks]
sinks:
  - {match: ["{ejs,pug,handlebars}.{render,compile}", "nunjucks.renderString", "lodash.template"], kind: template, argument: "0"}
  - {match: handlebars.SafeString, kind: html, argument: "0", marks: [declared safe]}
roles:
  - {match: "{ejs,pug}.renderFile", role: render}
  - {match: "{ejs,pug,mustache}.render", role: render_text}
  - {match: "{ejs,pug,handlebars}.compile()", role: render_loaded, argument: made 0}
examples:
  - {cwe: 1336, code: "require('ejs').render(req.body.layout, {})"}
  - {cwe: 79, code: "require('ejs').render('<p><%- name %></p>', { name: req.query.name })"}
  - {code: "require('ejs').render('<p><%= name %></p>', { name: req.query.name })"}
  - {cwe: 79, code: "require('handlebars').compile('<p>{{{name}}}</p>')({ name: req.query.name })"}
  - {code: "require('handlebars').compile('<p>{{name}}</p>')({ name: req.query.name })"}
