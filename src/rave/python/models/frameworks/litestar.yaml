packages: [litestar]
frameworks:
  - {imports: [litestar], injects: true}
aliases:
  - {match: "litestar*.{Request,WebSocket}()", name: web.request}
  - {match: "litestar*.UploadFile()", name: web.upload}
  - {match: "litestar*.State()", name: litestar.state}
sinks:
  - {match: "litestar{,.response}.Response", kind: page, argument: 0|content, when: {media_type: "(?i).*html.*"}}
  - {match: "litestar{,.response}.Response", kind: response, argument: 0|content}
  - {match: "litestar.response*.Redirect", kind: redirect, argument: 0|path}
  - {match: "litestar.response*.File", kind: path, argument: 0|path}
  - {match: "litestar.response*.Template", kind: template, argument: template_str}
misuses:
  - {match: litestar.Litestar, weakness: debug-mode, when: {debug: "True"}}
  - {match: "litestar.*.CORSConfig", weakness: open-cors, when: {allow_credentials: "True", allow_origins: "absent|.*'\\*'.*"}}
propagators:
  - {match: ["litestar{,.response}.Response", "litestar.response*.{Redirect,File}"], passes: nothing}
roles:
  - {match: litestar.Litestar, role: application}
  - {match: "litestar.response*.Template", role: render, argument: 0|template_name}
examples:
  - {cwe: 79, code: "from litestar import MediaType, get\n@get('/', media_type=MediaType.HTML)\ndef a(name: str):\n  return '<b>' + name"}
  - {code: "from litestar import get\n@get('/')\ndef a(name: str):\n  return f'<b>{name}</b>'"}
  - {cwe: 601, code: "from litestar import get, response\n@get('/')\ndef a(to: str):\n  return response.Redirect(path=to)"}
  - {cwe: 22, code: "from litestar import get, response\n@get('/')\ndef a(name: str):\n  return response.File('files/' + name)"}
  - {cwe: 306, code: "import litestar\ndef staff(connection, _):\n  if not connection.user.is_admin:\n    raise PermissionError\n@litestar.post('/admin')\ndef a():\n  db.execute('DELETE FROM users')"}
  - {code: "import litestar\ndef staff(connection, _):\n  if not connection.user.is_admin:\n    raise PermissionError\n@litestar.post('/admin', guards=[staff])\ndef a():\n  db.execute('DELETE FROM users')"}
