# FastAPI, and the Starlette and Pydantic under it.
packages: [fastapi, starlette, pydantic, pydantic_settings, slowapi]
frameworks:
  - {imports: [fastapi], injects: true}
  - {imports: [starlette]}
aliases:
  - {match: "{fastapi,starlette}*.{Request,WebSocket}()", name: web.request}
  - {match: "{fastapi,starlette}*.UploadFile()", name: web.upload}
  - {match: "{fastapi,starlette}*.Response()", name: web.response}
  - {match: "{fastapi,starlette}*.BackgroundTasks()", name: web.tasks}
  - {match: "fastapi*.Header()[]", name: "web.request.headers[]"}
  - {match: "fastapi*.Cookie()[]", name: "web.request.cookies[]"}
  - {match: "{strawberry,graphql}*Info()", name: graphql.info}
sources:
  - {match: "fastapi.security*.{OAuth2PasswordBearer,HTTPBearer,HTTPBasic,APIKeyHeader,APIKeyCookie,APIKeyQuery}()()", label: identity}
  - {match: "fastapi.security*.{HTTPBearer,HTTPBasic,APIKeyHeader,APIKeyCookie,APIKeyQuery}()()"}
  - {match: "fastapi.security*.OAuth2PasswordRequestForm()"}
sinks:
  - {match: "{fastapi,starlette}*.HTMLResponse", kind: page, argument: 0|content, marks: [body]}
  - {match: "{fastapi,starlette}*.Response", kind: page, argument: 0|content, when: {media_type: "'text/html.*"}}
  - {match: "{fastapi,starlette}*.{,File,Streaming}Response", kind: type, argument: media_type, unless: {filename: "(?!absent).*", headers: ".*attachment.*"}}
  - {match: "{fastapi,starlette}*.{HTMLResponse,JSONResponse,PlainTextResponse,Response,HTTPException}", kind: response}
  - {match: "{fastapi,starlette}*.RedirectResponse", kind: redirect, argument: 0|url}
  - {match: "{fastapi,starlette}*.FileResponse", kind: path, argument: 0|path}
misuses:
  - {match: [fastapi.FastAPI, starlette.applications.Starlette], weakness: debug-mode, when: {debug: "True"}}
  - match: ["*.add_middleware", "starlette*.{Middleware,CORSMiddleware}"]
    weakness: open-cors
    when: {allow_credentials: "True", allow_origins|allow_origin_regex: ".*'(https\\??://)?\\.?\\*'.*"}
propagators:
  - {match: "{fastapi,starlette}*.{HTML,JSON,PlainText,Redirect,File,Streaming,}Response", passes: nothing}
  - {match: "web.request.url_for", passes: nothing}
roles:
  - {match: [fastapi.FastAPI, starlette.applications.Starlette], role: application}
  - {match: "*.include_router", role: mount}
  - {match: ["starlette.routing.Route", "*.{add_api_route,add_route}"], role: register}
  - {match: "fastapi*.{Depends,Security}()", role: dependency}
  - {match: "fastapi.security*.{OAuth2PasswordBearer,HTTPBearer,HTTPBasic,APIKeyHeader,APIKeyCookie,APIKeyQuery}", role: login, unless: {auto_error: "False"}}
  - {match: "fastapi.security*.{OAuth2PasswordBearer,HTTPBearer,HTTPBasic,APIKeyHeader,APIKeyCookie,APIKeyQuery}", role: internal}
  - {match: starlette.authentication.requires, role: login}
  - {match: starlette.authentication.requires, role: privilege, unless: {"0": "\\[?'authenticated'\\]?"}}
  - {match: "pydantic.{field_,}validator()", role: validates_field}
  - {match: "fastapi*.Form()[]", role: form_input}
  - {match: "starlette.endpoints.HTTPEndpoint", role: view_class}
  - {match: "*.TemplateResponse", role: render, argument: name|0, unless: {"0": web.request}}
  - {match: "*.TemplateResponse", role: render, argument: name|1, when: {"0": web.request}}
  - {match: "pydantic.{conint,confloat,PositiveInt,NonNegativeInt,UUID4,IPvAnyAddress}", role: number_type}
  - {match: "{pydantic,sqlmodel}*.{dict,model_dump}", role: dump}
examples:
  - cwe: 78
    code: |
      import os
      from fastapi import FastAPI
      from pydantic import BaseModel
      class Job(BaseModel):
          host: str
          count: int
      @FastAPI().post("/ping")
      def ping(job: Job):
          os.system(f"ping {job.host}")
  - code: |
      import os
      from fastapi import FastAPI
      from pydantic import BaseModel
      class Job(BaseModel):
          host: str
          count: int
      @FastAPI().post("/ping")
      def ping(job: Job, label: str):
          os.system(f"ping -c {job.count} localhost")
          return f"<b>{label}</b>"
