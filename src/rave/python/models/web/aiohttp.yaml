packages: [aiohttp, aiohttp_jinja2, aiohttp_session]
frameworks:
  - {imports: [aiohttp]}
aliases:
  - {match: ["aiohttp.web.Request()", aiohttp.web.View.request], name: web.request}
  - {match: "aiohttp_session.get_session()", name: web.session}
sinks:
  - {match: aiohttp.web.Response, kind: page, argument: text|body, when: {content_type: "'text/html.*"}}
  - {match: "aiohttp.web.{Response,json_response}", kind: response}
  - {match: "aiohttp.web.HTTP{Found,SeeOther,MovedPermanently,TemporaryRedirect}", kind: redirect, argument: 0|location}
  - {match: aiohttp.web.FileResponse, kind: path, argument: 0|path}
misuses:
  - {match: aiohttp_jinja2.setup, weakness: autoescape-off, doubt: true, when: {autoescape: "False"}}
propagators:
  - {match: "aiohttp.web.{Response,json_response,FileResponse}", passes: nothing}
roles:
  - {match: ["aiohttp.web.{get,post,put,patch,delete,route,view}", "*.router.add_{get,post,put,patch,delete,view}"], role: register}
  - {match: aiohttp.web.Application, role: application}
  - {match: aiohttp.web.middleware, role: hook}
  - {match: aiohttp.web.View, role: view_class}
  - {match: aiohttp_jinja2.render_template, role: render}
  - {match: aiohttp_jinja2.template, role: render_result}
  - {match: "aiohttp_jinja2.{render_,}template", role: unescaped, mentions: 'autoescape\s*=\s*False'}
examples:
  - cwe: 79
    code: |
      from aiohttp import web
      async def hello(request):
          return web.Response(text="<b>" + request.query["name"], content_type="text/html")
  - code: |
      from aiohttp import web
      async def hello(request):
          return web.Response(text="Hello " + request.query["name"])
