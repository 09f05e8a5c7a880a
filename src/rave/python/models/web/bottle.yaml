packages: [bottle]
frameworks:
  - {imports: [bottle], returns_html: true}
aliases:
  - {match: bottle.request, name: web.request}
sources:
  - {match: "web.request.get_cookie()", when: {secret: absent}}
  - {match: "web.request.get_cookie()", label: identity, unless: {secret: absent}}
sinks:
  - {match: bottle.redirect, kind: redirect, argument: 0|url}
  - {match: bottle.static_file, kind: path, argument: 1|root}
  - {match: "bottle.{template,SimpleTemplate}", kind: template, argument: "0"}
propagators:
  - {match: bottle.static_file, passes: nothing}
roles:
  - {match: "bottle.{abort,redirect}", role: exit}
  - {match: bottle.Bottle, role: application}
  - {match: bottle.template, role: render, unless: {"0": ".*[{<].*"}}
  - {match: bottle.template, role: render_text, when: {"0": ".*[{<].*"}}
examples:
  - cwe: 79
    code: |
      from bottle import route, template
      @route("/hello/<name>")
      def hello(name):
          return template("<b>{{!name}}</b>", name=name)
  - code: |
      from bottle import route, template
      @route("/hello/<name>")
      def hello(name):
          return template("<b>{{name}}</b>", name=name)
