cues: [self.path, rfile, ".recv"]
sources:
  - {match: "http.server.*Handler.{path,headers,rfile,requestline}", is_cue: false}
sinks:
  - {match: &write "http.server.*Handler.wfile.write", kind: response, argument: "0"}
  - {match: *write, kind: page, argument: "0", mentions: text/html}
  - {match: *write, kind: page, argument: "0", when: {"0": '.*<\w.*'}}
roles:
  - {match: "http.server.{Base,Simple,CGI}HTTPRequestHandler", role: view_class}
examples:
  - cwe: 22
    code: |
      from http.server import BaseHTTPRequestHandler
      class Files(BaseHTTPRequestHandler):
          def do_GET(self):
              self.wfile.write(open("." + self.path, "rb").read())
  - code: |
      import html
      from http.server import BaseHTTPRequestHandler
      class Echo(BaseHTTPRequestHandler):
          def do_GET(self):
              self.wfile.write(f"<p>{html.escape(self.path)}</p>".encode())
