packages: [sanic, sanic_ext]
frameworks:
  - {imports: [sanic]}
aliases:
  - {match: "sanic{,.request}.Request()", name: web.request}
sinks:
  - {match: "sanic{,.response}.html", kind: page, argument: 0|body}
  - {match: "sanic{,.response}.{text,raw,HTTPResponse}", kind: page, argument: 0|body, when: {content_type: "'text/html.*"}}
  - {match: "sanic{,.response}.{html,text,json}", kind: response, argument: 0|body}
  - {match: "sanic{,.response}.redirect", kind: redirect, argument: 0|to}
  - {match: "sanic{,.response}.file{,_stream}", kind: path, argument: 0|location}
propagators:
  - {match: "sanic{,.response}.{html,text,json,raw,redirect,file,file_stream,HTTPResponse}", passes: nothing}
roles:
  - {match: sanic.Sanic, role: application}
  - {match: sanic.views.HTTPMethodView, role: view_class}
  - {match: sanic_ext.render, role: render}
  - {match: "sanic_jwt{,.decorators}.protected", role: login}
  - {match: "sanic_jwt{,.decorators}.scoped", role: privilege}
examples:
  - {cwe: 79, code: "import sanic\n@sanic.Sanic('a').get('/<name>')\nasync def a(request, name):\n  return sanic.html('<b>' + name)"}
  - {code: "import sanic\n@sanic.Sanic('a').get('/<name>')\nasync def a(request, name):\n  return sanic.text(f'<b>{name}</b>')"}
  - {cwe: 601, code: "from sanic import response\nasync def a(request):\n  return response.redirect(request.args.get('to'))"}
  - {cwe: 22, code: "from sanic import response\nasync def a(request):\n  return await response.file(request.json['name'])"}
  - {cwe: 306, code: "import sanic, sanic_jwt\n@sanic.Sanic('a').post('/admin')\ndef a(request):\n  db.execute('DELETE FROM users')"}
  - {code: "import sanic, sanic_jwt\n@sanic.Sanic('a').post('/admin')\n@sanic_jwt.scoped('admin')\ndef a(request):\n  db.execute('DELETE FROM users')"}
