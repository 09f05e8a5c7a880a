# What web frameworks have in common. Each gives its request the name `web.request`.
packages: [werkzeug, markupsafe, bleach, nh3]
cues: [request, session, current_user, "route(", "abort(", " g.", "(g.", "=g.", "escape("]
aliases:
  - {match: [request, "werkzeug*.Request()"], name: web.request}
  - {match: ["?request", "?self.request"], name: web.request, imports: [flask, django, fastapi, starlette, aiohttp, rest_framework, bottle, tornado, quart, sanic]}
  - {match: [web.request.session, session], name: web.session}
  - {match: web.request.user, name: web.current_user}
sources:
  - match:
      - "web.request.{args,values,files,cookies,headers,stream,query_string,view_args,user_agent,GET,COOKIES,META,FILES,query_params,path_params,match_info,matchdict,query,params,rel_url,arguments,content}"
      - "web.request.{text,read,multipart,get_param}()"
      - "{?request,?req,?self.request,?self._request}.{args,form,values,files,cookies,query_string,GET,POST,COOKIES,FILES,query_params,match_info,get_json()}"
    is_cue: false
  - match: ["web.request.{form,data,json,POST,body,forms,json_body,media}", "web.request.{get_json,get_data,get_body,get_media,json,form,body,post}()"]
    safe: [form]
    is_cue: false
  - {match: ["web.request.{url,base_url,path,full_path,uri}", "web.request.{get_full_path,build_absolute_uri}()"], safe: [redirect, link, log, header], is_cue: false}
  - {match: web.request.referrer, safe: [redirect, link, log, header], is_cue: false}
  - {match: web.request.method, label: method, is_cue: false}
  - match: ["web.request.{files,FILES}[].{filename,name}", "web.request.{form,post}()[].filename", web.upload.filename]
    label: upload
    is_cue: false
  # The uploader says what it likes here, so a check of it is none of the file's type.
  - match: ["web.request.{files,FILES}[].{content_type,mimetype}", web.upload.content_type]
    label: upload
    safe: [declared type]
    is_cue: false
  - {match: web.upload, is_cue: false}
  - {match: "web.request.{headers,META}[]", label: identity, key: "(?i)(http_)?(authorization|(x.)?(api.?key|auth.*|access.token|.*token|user.(?!agent).*))", is_cue: false}
  - {match: "web.request.{cookies,COOKIES}[]", label: identity, key: "(?i)(?!.*[cx]srf).*(session|token|sid|auth|jwt|user|uid).*", is_cue: false}
  - {match: "web.session[]", label: identity, key: "(?i).*(user|uid|login|logged|auth|role|admin|account|email|member|customer).*|id|\\w+_id", is_cue: false}
  - {match: [web.request.authorization, web.request.auth, "web.request.{state,ctx}.*{user,tenant,account,claims}*"], label: identity, is_cue: false}
  - {match: web.request.authorization, is_cue: false}
  - {match: "web.request[]", label: identity, key: ".*(user|account|team|tenant|org|claims).*", is_cue: false}
  - {match: ["*.{recv,recvfrom}()", "*.receive_{text,json}()", "cgi.FieldStorage()"]}
sinks:
  - {match: [markupsafe.Markup, Markup, jinja2.Markup], kind: html, argument: "0", marks: [declared safe]}
  - {match: "*.save", kind: path, argument: 0|dst, when: &file {receiver: "(?i).*(file|upload|image|PIL).*"}, unless: &storage {receiver: "(?i).*storage.*"}}
  - {match: "*.save", kind: upload, argument: 0|dst, when: *file, unless: *storage, unless_seen: checks_type}
  # The frameworks' own responses refuse a line break in a header.
  - {match: "*.send_header", kind: header, argument: "1", unless: {"0": "(?i)'(location|access-control.*)'"}}
  - {match: ["*.headers[]=", "*Response()[]=", "*.{set_header,send_header}"], kind: type, argument: "1", when: {"0": "(?i)'content-type'"}, unless: {receiver: "(requests|httpx|urllib).*"}}
  - {match: ["*.headers[]=", "*Response()[]=", "*.{set_header,send_header}"], kind: redirect, argument: "1", when: {"0": "(?i)'location'"}}
  - {match: [redirect, werkzeug.utils.redirect], kind: redirect, argument: 0|location}
  - {match: "*.set_cookie", kind: [storage, unguessable], argument: 1|value}
  - match: &header ["*.headers[]=", "*Response()[]=", "?response[]=", "*.headers.{add,set}", "*.set_header"]
    kind: origin
    argument: "1"
    mentions: Allow-Credentials
    when: {"0": "(?i)'access-control-allow-origin'"}
misuses:
  - {match: "*.set_cookie", weakness: insecure-cookie, when: {secure: "False"}}
  - match: "*.set_cookie"
    weakness: insecure-cookie
    when: {0|key: &credential "(?i)'(?!.*[cx]srf).*(session|token|sid|auth|jwt|remember|user).*'", secure: absent}
    unless: {1|value: "''"}
  - {match: "*.set_cookie", weakness: script-readable-cookie, when: {0|key: *credential, httponly: False|absent, secure: "True"}, unless: {1|value: "''"}}
  - {match: "web.request.{cookies,COOKIES,headers}[]", weakness: identity-from-cookie, when: {"0": "(?i)'((x.)?user.?id|uid|account_id|logged_in|authenticated)'"}}
  - match: *header
    weakness: open-cors
    mentions: Allow-Credentials
    when: {"0": "(?i)'access-control-allow-origin'", "1": "'\\*'"}
sanitisers:
  - {match: ["{html,markupsafe}.escape", escape, "markupsafe.Markup.escape", "*.escape_html"], removes: "<>\"'", unless: {1|quote: "False|0"}}
  - {match: [html.escape, cgi.escape, xml.sax.saxutils.escape], removes: "<>"}
  - {match: "{bleach,nh3}.clean", marks: [clean markup], unless: {1|tags: ".*'(script|iframe|object|embed)'.*"}}
  - {match: "{markupsafe.Markup,flask.Markup,Markup}().{format,join,__mod__,__add__}", removes: "<>\"'"}
  - {match: [markupsafe.Markup, Markup], kinds: [html]}
  - {match: ["*.secure_filename", secure_filename], removes: "\n <>'\"`$;&|()*/:\\{["}
  - {match: "urllib.parse.{quote,quote_plus}", removes: "\n <>'\"`$;&|()*:\\{[", when: {1|safe: "absent|'/?'"}}
  - {match: urllib.parse.urlencode, removes: "\n <>'\"`$;|()*/:\\{[", when: {2|safe: "absent|''"}}
  - {match: urllib.parse.quote_plus, removes: /, when: {1|safe: "absent|''"}}
  - {match: urllib.parse.quote, removes: /, when: {1|safe: "''"}}
  - {match: mimetypes.guess_type, removes: "\n"}
  - {match: json.dumps, marks: [code literal]}
  - {match: json.dumps, removes: "\n", when: {indent: absent|None}}
  - {match: "web.request.{headers,META}[]", kinds: [log, header, lines], unless: {"0": "'PATH_INFO'"}}
  # A page can name only its own address there.
  - {match: "web.request.{headers,META}[]", kinds: [link, redirect], when: {"0": "(?i)'(http_)?referer'"}}
  - {match: "web.request.META[]", kinds: [link, redirect], unless: {"0": "'(HTTP_.*|PATH_INFO|QUERY_STRING|CONTENT_TYPE|(REQUEST|RAW)_URI)'"}}
validators:
  - {match: "urllib.parse.url{parse,split}().scheme", kinds: [link], argument: receiver, raises: true}
propagators:
  - {match: "urllib.parse.{urlparse,urlsplit}", passes: same}
  # It reads `///host` as a path, and a browser does not.
  - {match: urllib.parse.urljoin, passes: rewritten}
  - {match: "*.{netloc,hostname}", passes: host}
  # Markdown lets HTML through.
  - {match: [markdown.markdown, "markdown.Markdown().convert", markdown2.markdown, mistune.html, commonmark.commonmark], passes: content}
  - {match: [json.dumps, "{html,markupsafe}.escape", "urllib.parse.{quote,quote_plus,urlencode}", markupsafe.Markup, "*.secure_filename"], passes: content}
  - {match: ["*.set_cookie", redirect, render_template, jsonify, url_for], passes: nothing}
roles:
  - {match: "*.{route,api_route,get,post,put,patch,delete,websocket}()", role: route}
  - {match: ["*.{before_request,before_app_request,url_value_preprocessor,on_request}", "*.middleware{,()}", "*.hook()"], role: hook}
  - {match: "*.{errorhandler,app_errorhandler,exception_handler}()", role: error_handler}
  - {match: web.request.path, role: route_path}
  - {match: ["{markdown.markdown,markdown.Markdown().convert,markdown2.markdown,mistune.html,commonmark.commonmark}()", "*.choices[].message.content"], role: text}
  - {match: web.session, role: session}
  - {match: web.session, role: cookie_session}
  - {match: web.current_user, role: user}
  - {match: "web.request.{form,POST,forms,form(),post()}", role: form_input}
  - {match: "werkzeug.local.LocalProxy()", role: proxy}
  - {match: "{markupsafe.Markup,flask.Markup,Markup}().{unescape,striptags}", role: to_plain_text}
  - {match: "*.save", role: save, argument: 0|dst}
  - match: ["*.headers[]=", "*Response()[]=", "*.headers.{add,set}", "*.{set_header,send_header}"]
    role: other_type
    when: {"0": "(?i)'content-type'", "1": "'(?!.*(html|xml)).*"}
  - {match: "*.{mimetype,content_type}=", role: other_type, when: {"0": "'(?!.*(html|xml)).*"}}
examples:
  - {cwe: 79, code: "import flask, markdown\nflask.Response(markdown.markdown(request.args['q']))"}
  - {cwe: 113, code: 'handler.send_header("X-Lang", request.args["lang"])'}
  - {cwe: 312, code: 'response.set_cookie("pw", request.form["password"], secure=True)'}
  - {cwe: 614, code: 'response.set_cookie("session_id", new_id())'}
  - {code: 'response.set_cookie("theme", "dark")'}
  - {cwe: 501, code: 'session["role"] = request.form["role"]'}
  - {code: 'redirect("/items/" + request.args["name"])'}
