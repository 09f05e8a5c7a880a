packages: [pyramid]
frameworks:
  - {imports: [pyramid]}
aliases:
  - {match: ["?request", "?self.request", "pyramid.request.Request()"], name: web.request, imports: [pyramid]}
sources:
  - {match: "web.request.{authenticated_userid,identity}", label: identity, imports: [pyramid], is_cue: false}
sinks:
  - {match: pyramid.response.Response, kind: page, argument: 0|body|text, when: {content_type: "absent|'text/html.*"}}
  - {match: pyramid.response.Response, kind: response}
  - {match: "pyramid.httpexceptions.HTTP{Found,SeeOther,MovedPermanently,TemporaryRedirect}", kind: redirect, argument: 0|location}
  - {match: pyramid.response.FileResponse, kind: path, argument: 0|path}
misuses:
  - {match: "pyramid.*.{SignedCookieSessionFactory,AuthTktAuthenticationPolicy,AuthTktCookieHelper}", weakness: hard-coded-key, when: {0|secret: "'.+'"}}
propagators:
  - {match: ["pyramid.response.{,File}Response", "web.request.{route,static}_{url,path}"], passes: nothing}
roles:
  - {match: "pyramid.view.view_config()", role: route}
  - {match: pyramid.view.view_config, role: privilege, unless: {permission: "absent|.*NO_PERMISSION_REQUIRED"}}
  - {match: "pyramid.renderers.render{,_to_response}", role: render}
examples:
  - {cwe: 79, code: "from pyramid import response, view\n@view.view_config(route_name='a')\ndef a(request):\n  return response.Response('<b>' + request.matchdict['a'])"}
  - {code: "from pyramid import view\n@view.view_config(renderer='json')\ndef a(request):\n  return {'a': request.params['a']}"}
  - {cwe: 601, code: "from pyramid.httpexceptions import HTTPFound\ndef a(request):\n  return HTTPFound(location=request.params['to'])"}
  - {cwe: 22, code: "from pyramid.response import FileResponse\ndef a(request):\n  return FileResponse(request.params['a'])"}
  - {cwe: 306, code: "from pyramid.view import view_config\n@view_config(request_method='POST')\ndef a(request):\n  db.execute('DELETE FROM users WHERE id = ?', [request.POST['n']])"}
  - {code: "from pyramid.view import view_config\n@view_config(request_method='POST', permission='admin')\ndef a(request):\n  db.execute('DELETE FROM users WHERE id = ?', [request.POST['n']])"}
