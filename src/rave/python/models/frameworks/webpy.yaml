sources:
  - {match: "web.{input,data,cookies}()", imports: &web [web]}
sinks:
  - {match: "web.{seeother,redirect,found,SeeOther,Redirect,Found}", kind: redirect, argument: 0|url, imports: *web}
  - {match: "web.database().query", kind: sql, argument: 0|sql_query, imports: *web}
  - match: "web.database().{select,update,delete}"
    kind: sql
    argument: where
    when: {where: "~.*"}
    imports: *web
    fix: Write $name here, and pass the value in vars.
  - {match: web.template.Template, kind: template, argument: 0|text, imports: *web}
examples:
  - {cwe: 601, code: "import web\nclass A:\n  def GET(self):\n    raise web.seeother(web.input().to)"}
  - {cwe: 22, code: "import web\nclass A:\n  def GET(self):\n    return open('files/' + web.input().name).read()"}
  - {cwe: 89, code: "import web\nweb.database().select('parts', where='id = ' + web.input().id)"}
  - {code: "import web\nweb.database().select('parts', where='id = $id', vars=web.input())"}
