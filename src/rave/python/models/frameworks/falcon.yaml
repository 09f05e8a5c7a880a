packages: [falcon]
signatures:
  - {parameters: ["req(uest)?", "resp(onse)?"], values: [web.request, falcon.response], imports: [falcon]}
sources:
  - {match: "web.request.{get_header(),get_cookie_values(),get_param_as_list(),get_param_as_json(),bounded_stream}", is_cue: false}
sinks:
  - {match: "falcon.response.{text,body,data}=", kind: page, argument: "0", mentions: "text/html|MEDIA_HTML"}
  - {match: "falcon.response.{text,body,media}=", kind: response, argument: "0"}
  - {match: ["falcon.HTTP{Found,SeeOther,MovedPermanently,TemporaryRedirect,PermanentRedirect}", "falcon.response.location="], kind: redirect, argument: 0|location}
examples:
  - {cwe: 79, code: "import falcon\nclass A:\n  def on_get(self, req, resp):\n    resp.content_type = falcon.MEDIA_HTML\n    resp.text = '<b>' + req.get_param('a')"}
  - {code: "import falcon\nclass A:\n  def on_get(self, req, resp):\n    resp.text = '<b>' + req.get_param('a')"}
  - {cwe: 601, code: "import falcon\nclass A:\n  def on_get(self, req, resp):\n    raise falcon.HTTPFound(req.get_header('To'))"}
  - {cwe: 22, code: "import falcon\nclass A:\n  def on_get(self, req, resp):\n    resp.stream = open('files/' + req.params['a'])"}
