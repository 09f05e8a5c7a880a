# Functions that a server or a cloud platform calls directly, known by their parameters.
packages: [wsgiref, falcon, azure, functions_framework, aws_lambda_powertools, grpc]
signatures:
  - {parameters: ["env(iron)?", start_response], values: [wsgi.environ, wsgi.start_response], returns_html: text/html}
  - {parameters: [scope, receive, send], values: [asgi.scope, asgi.receive, asgi.send]}
  - {parameters: ["event|evt", "_?(context|ctx)"], values: [cloud.event, cloud.context], returns_html: text/html}
  - {parameters: [req, resp], values: [web.request, falcon.response], imports: [falcon]}
  - {parameters: [request, context], values: [grpc.message, grpc.context], imports: [grpc]}
sources:
  - {match: "wsgi.environ[]", key: "QUERY_STRING|PATH_INFO|REQUEST_URI|RAW_URI|CONTENT_TYPE|HTTP_.*|wsgi.input", is_cue: false}
  - {match: "asgi.scope[]", key: "query_string|path|raw_path|headers", is_cue: false}
  - {match: ["asgi.receive()", cloud.event, grpc.message], is_cue: false}
sinks:
  - {match: asgi.send, kind: page, argument: "0", mentions: text/html}
  - {match: "falcon.response.{text,body}=", kind: page, argument: "0", mentions: "text/html|MEDIA_HTML"}
  - {match: azure.functions.HttpResponse, kind: page, argument: 0|body, when: {mimetype: "'text/html.*"}}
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
