# Functions that a server or a cloud platform calls directly, known by their parameters.
packages: [wsgiref, azure, functions_framework, aws_lambda_powertools]
signatures:
  - {parameters: ["env(iron)?", start_response], values: [wsgi.environ, wsgi.start_response], returns_html: text/html}
  - {parameters: [scope, receive, send], values: [asgi.scope, asgi.receive, asgi.send]}
  - {parameters: ["event|evt", "_?(context|ctx)"], values: [cloud.event, cloud.context], returns_html: text/html}
  - {parameters: [cloud_event], values: [cloud.event], imports: [functions_framework]}
aliases:
  - {match: "azure.functions.HttpRequest()", name: web.request}
sources:
  - {match: "wsgi.environ[]", key: "QUERY_STRING|PATH_INFO|REQUEST_URI|RAW_URI|CONTENT_TYPE|HTTP_.*|wsgi.input", is_cue: false}
  - {match: "asgi.scope[]", key: "query_string|path|raw_path|headers", is_cue: false}
  - {match: ["asgi.receive()", cloud.event, web.request.route_params], is_cue: false}
  - {match: "aws_lambda_powertools.*.current_event"}
sinks:
  - {match: asgi.send, kind: page, argument: "0", mentions: text/html}
  - {match: azure.functions.HttpResponse, kind: page, argument: 0|body, when: {mimetype: "'text/html.*"}}
  - {match: azure.functions.HttpResponse, kind: response, argument: 0|body}
  - {match: "aws_lambda_powertools.*.Response", kind: page, argument: 2|body, when: {1|content_type: "(?i).*html.*"}}
propagators:
  - {match: [azure.functions.HttpResponse, "aws_lambda_powertools.*.Response"], passes: nothing}
roles:
  - {match: azure.functions.FunctionApp, role: application}
  # A function needs a key unless it is declared anonymous.
  - {match: &function "azure.functions.{FunctionApp,Blueprint}().route", role: login, unless: &anonymous {auth_level: "(?i).*anonymous.*", made 0|http_auth_level: "(?i).*anonymous.*"}}
  - {match: *function, role: privilege, unless: *anonymous}
examples:
  - cwe: 79
    code: |
      def application(environ, start_response):
          start_response("200 OK", [("Content-Type", "text/html")])
          return [("<p>" + environ["PATH_INFO"]).encode()]
  - code: |
      def application(environ, start_response):
          start_response("200 OK", [("Content-Type", "text/plain")])
          return [environ["PATH_INFO"].encode()]
  - cwe: 22
    code: |
      def handler(event, context):
          return {"body": open("pages/" + event["pathParameters"]["page"]).read()}
  - {cwe: 79, code: "import azure.functions as f\n@f.FunctionApp().route(route='a/{b}')\ndef a(req):\n  return f.HttpResponse('<b>' + req.route_params['b'], mimetype='text/html')"}
  - {cwe: 22, code: "import functions_framework\n@functions_framework.http\ndef a(request):\n  open(request.args['a'])"}
  - {cwe: 22, code: "import functions_framework\n@functions_framework.cloud_event\ndef a(cloud_event):\n  open('/tmp/' + cloud_event.data['name'])"}
  - {cwe: 22, code: "from aws_lambda_powertools import event_handler\napp = event_handler.APIGatewayRestResolver()\n@app.post('/')\ndef a():\n  open(app.current_event.json_body['a'])"}
  - {cwe: 306, code: "import azure.functions as f\n@f.FunctionApp().route(route='admin', methods=['POST'], auth_level=f.AuthLevel.ANONYMOUS)\ndef a(req):\n  db.execute('DELETE FROM users')"}
  - {cwe: 306, code: "import azure.functions as f\n@f.FunctionApp(http_auth_level=f.AuthLevel.ANONYMOUS).route(route='admin', methods=['POST'])\ndef a(req):\n  db.execute('DELETE FROM users')"}
  - {code: "import azure.functions as f\n@f.FunctionApp().route(route='admin', methods=['POST'])\ndef a(req):\n  db.execute('DELETE FROM users')"}
