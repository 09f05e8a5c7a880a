packages: [cherrypy]
frameworks:
  - {imports: [cherrypy], returns_html: true, injects: true}
aliases:
  - {match: cherrypy.request, name: web.request}
  - {match: cherrypy.session, name: web.session}
sources:
  - {match: web.request.cookie, imports: [cherrypy], is_cue: false}
  - {match: web.request.login, label: identity, imports: [cherrypy], is_cue: false}
sinks:
  - {match: cherrypy.HTTPRedirect, kind: redirect, argument: 0|urls}
  - {match: "cherrypy.lib.static.serve_{file,download}", kind: path, argument: 0|path}
propagators:
  - {match: "cherrypy.lib.static.serve_{file,download}", passes: nothing}
roles:
  - {match: "cherrypy.expose{,()}", role: resolver}
  - {match: "cherrypy.expose{,()}", role: route}
  - {match: "cherrypy.tools.auth_{basic,digest}", role: login}
  - {match: cherrypy.tools.json_out, role: other_type}
examples:
  - {cwe: 79, code: "import cherrypy\nclass A:\n  @cherrypy.expose\n  def a(self, name):\n    return 'Hello ' + name"}
  - {code: "import cherrypy\nclass A:\n  @cherrypy.expose\n  @cherrypy.tools.json_out()\n  def a(self, name):\n    return 'Hello ' + name"}
  - {cwe: 601, code: "import cherrypy\nclass A:\n  @cherrypy.expose()\n  def a(self, to):\n    raise cherrypy.HTTPRedirect(to)"}
  - {cwe: 22, code: "import cherrypy\ncherrypy.lib.static.serve_file('/srv/' + cherrypy.request.params['a'])"}
  - {cwe: 306, code: "import cherrypy\nclass A:\n  @cherrypy.expose\n  def a(self, n):\n    db.execute('DELETE FROM users WHERE id = ?', [n])"}
  - {cwe: 79, code: "import cherrypy\nclass A:\n  @cherrypy.expose()\n  def a(self, name):\n    return 'Hello ' + name"}
  - {code: "import cherrypy\nclass A:\n  @cherrypy.expose\n  @cherrypy.tools.auth_basic()\n  def a(self, n):\n    db.execute('DELETE FROM users WHERE id = ? AND name = ?', [n, cherrypy.request.login])"}
