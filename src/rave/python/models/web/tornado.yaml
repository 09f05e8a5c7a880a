# Other libraries derive their own handlers from Tornado's, so those are known by their ending.
packages: [tornado]
cues: [get_argument, get_query_argument, get_body_argument]
frameworks:
  - {imports: [tornado]}
aliases:
  - {match: "*Handler.request", name: web.request}
sources:
  - {match: "*Handler.{get_argument,get_arguments,get_query_argument,get_body_argument,get_cookie}()"}
  - {match: "*Handler.{current_user,get_secure_cookie(),get_signed_cookie()}", label: identity, is_cue: false}
sinks:
  - {match: "*Handler.{write,finish}", kind: [page, response], argument: "0"}
  - {match: "*Handler.redirect", kind: redirect, argument: 0|url}
  - {match: tornado.template.Template, kind: template, argument: "0"}
  - {match: "tornado.httpclient.*.fetch", kind: url, argument: "0"}
misuses:
  - {match: tornado.web.Application, weakness: debug-mode, when: {debug: "True"}}
  - {match: tornado.web.Application, weakness: csrf-off, when: {xsrf_cookies: "False"}}
  - {match: tornado.web.Application, weakness: autoescape-off, when: {autoescape: None}}
  - {match: "*.set_{signed,secure}_cookie", weakness: script-readable-cookie, when: {0|name: "(?i)'(?!.*(srf|state|flash)).*", httponly: False|absent}}
sanitisers:
  - {match: "tornado.escape.{xhtml_escape,url_escape}", removes: "<>\"'"}
  - {match: tornado.escape.json_encode, removes: "\n", marks: [code literal]}
propagators:
  - {match: "*Handler.{get_argument,get_query_argument,get_body_argument,get_cookie}", passes: nothing}
roles:
  - {match: "tornado.web.{Application,url}", role: register}
  - {match: ["tornado.web.{Request,StaticFile}Handler", tornado.websocket.WebSocketHandler], role: view_class}
  - {match: "tornado.*Handler.{render,render_string}", role: render}
  - {match: tornado.web.authenticated, role: login}
examples:
  - cwe: 352
    code: |
      import tornado.web
      class Rename(tornado.web.RequestHandler):
          def check_xsrf_cookie(self):
              pass
          @tornado.web.authenticated
          def post(self):
              db.users.update_one({"_id": self.current_user}, {"$set": {"a": 1}})
  - cwe: 79
    code: |
      import tornado.web
      class Hello(tornado.web.RequestHandler):
          def get(self):
              self.write("<b>" + self.get_argument("name"))
  - code: |
      import tornado.web
      class Hello(tornado.web.RequestHandler):
          def get(self):
              self.write({"name": self.get_argument("name")})
