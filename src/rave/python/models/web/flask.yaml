packages: [wtforms, flask, quart, flask_login, flask_cors, flask_wtf, flask_jwt_extended, flask_restful, flask_restx, flask_socketio, flask_limiter, flask_caching, flask_babel, flasgger, flask_expects_json]
frameworks:
  - imports: [flask, quart]
    returns_html: true
    template_globals: [session, current_user]
    escapes_only: [.html, .htm, .xml, .xhtml, .svg]
aliases:
  - {match: "{flask,quart}.request", name: web.request}
  - {match: "{flask,quart}.session", name: web.session}
  - {match: ["flask_{login,security,jwt_extended}.current_user", "flask.g.{user,current_user}"], name: web.current_user}
sources:
  - {match: ["flask.g.*{user,account,claims,tenant,org,team,workspace,project,company}*", "flask_jwt_extended.get_jwt{,_identity}()"], label: identity}
  - {match: "wtforms*.{String,TextArea,Hidden,Search,URL,Email,Password}Field().data"}
  - {match: "flask_wtf*.{validate_on_submit,is_submitted}()", label: method, is_cue: false}
  - {match: "wtforms*.PasswordField().data", label: password}
  - {match: "wtforms*.{Integer,Select,Radio,Boolean}Field().data", safe: [number, size]}
  - {match: "{wtforms,flask_wtf}*.FileField().data"}
  - {match: "flask_rest{ful,x}.reqparse.*.parse_args()"}
sinks:
  - {match: "{flask,quart}.make_response", kind: [page, response], argument: "0"}
  - {match: ["{flask,quart}.Response", "*.response_class"], kind: page, argument: 0|response, when: {mimetype|content_type: "absent|'text/html.*"}, unless: {headers: "(?i).*'content-type': '(?!text/html).*"}}
  # Werkzeug's own sends plain text by default.
  - {match: "werkzeug{,.wrappers}.Response", kind: page, argument: 0|response, when: {mimetype|content_type: "'text/html.*"}}
  - {match: ["{flask,quart,werkzeug,werkzeug.wrappers}.Response", "*.response_class"], kind: type, argument: mimetype|content_type, unless: {headers: ".*attachment.*"}}
  - {match: "{flask,quart}.{send_file,send_from_directory}", kind: type, argument: mimetype, unless: {as_attachment: "True"}}
  - {match: ["{flask,quart}.{jsonify,Response,abort}", jsonify], kind: response}
  - {match: flask.Markup, kind: html, argument: "0", marks: [declared safe]}
  - {match: "{flask,quart}.redirect", kind: redirect, argument: 0|location}
  - {match: "{flask,quart}.{send_file,send_from_directory}", kind: path, argument: 0|path_or_file|directory}
  - {match: "{flask,quart}.render_template_string", kind: template, argument: 0|source}
misuses:
  - {match: "*.run", weakness: debug-mode, when: {debug: "True"}, unless: {receiver: asyncio}}
  - {match: ["flask.Flask().debug=", "{app,?app}.debug=", setting.DEBUG], weakness: debug-mode, when: {"0": "True"}}
  - {match: "flask_cors.{CORS,cross_origin}", weakness: open-cors, when: {supports_credentials: "True", origins: "absent|.*'\\*'.*", resources: "absent|.*'origins': \\[?'\\*'.*|'.*"}}
  - {match: "setting.WTF_CSRF_{ENABLED,CHECK_DEFAULT}", weakness: csrf-off, when: {"0": "False"}}
  - {match: "setting.{SESSION,REMEMBER}_COOKIE_SECURE", weakness: insecure-cookie, when: {"0": "False"}}
  - {match: "setting.{SESSION,REMEMBER}_COOKIE_HTTPONLY", weakness: script-readable-cookie, when: {"0": "False"}}
  - {match: "*.jinja_env.autoescape=", weakness: autoescape-off, when: {"0": "False"}}
sanitisers:
  - {match: flask.escape, removes: "<>\"'"}
  - {match: flask.Markup, kinds: [html]}
  - {match: "{flask,quart}.url_for", removes: "\n <>\"`", marks: [host]}
propagators:
  - {match: "{flask,quart}.{url_for,redirect,jsonify,make_response,Response,send_file,send_from_directory}", passes: nothing}
roles:
  - {match: ["{flask,quart,flask_restful,flask_restx,werkzeug.exceptions}.abort"], role: exit}
  - {match: "{flask.Flask,quart.Quart}", role: application}
  - {match: "*.{add_url_rule,add_resource}", role: register}
  - {match: ["flask.views.{MethodView,View}", "flask_rest{ful,x}.Resource"], role: view_class}
  - {match: "flask_rest{ful,x}.Resource", role: sends_json}
  - {match: ["flask_jwt_extended.{jwt_required,verify_jwt_in_request}", "flask_httpauth.*.login_required", "flask_security.{auth,login}_required"], role: login}
  - {match: ["flask_security.{roles,permissions}_{required,accepted}", "flask_principal.*.require"], role: privilege}
  - {match: "flask_login.login_user", role: verifies}
  - {match: ["flask.Flask().config", "flask.current_app.config", "{app,?app}.config"], role: settings}
  - {match: ["{flask,quart}.{render_template,stream_template}", render_template], role: render}
  - {match: "{flask,quart}.render_template_string", role: render_text}
  - {match: "flask_login.{login_required,fresh_login_required}", role: login}
  - {match: "flask_login.{login_required,fresh_login_required}", role: cookie_session}
  - {match: "*CSRFProtect().exempt", role: csrf_exempt}
  - {match: "flask_socketio.SocketIO().on()", role: resolver}
examples:
  - cwe: 79
    code: |
      import flask
      @app.route("/hello/<name>")
      def hello(name):
          return f"<p>Hello {name}</p>"
  - code: |
      import flask
      @app.route("/page/<int:number>")
      def page(number):
          return f"<p>Page {number}</p>"
      @app.route("/echo")
      def echo():
          return {"said": request.args["text"]}
  - {cwe: 1336, code: "import flask\nflask.render_template_string('Hello ' + request.args['name'])"}
  - {code: "import flask\nflask.render_template_string('Hello {{ name }}', name=request.args['name'])"}
  - {cwe: 601, code: "import flask\nflask.redirect(flask.request.args['next'])"}
  - {cwe: 215, code: "app.run(debug=True)"}
  - {cwe: 942, code: "from flask_cors import CORS\nCORS(app, supports_credentials=True)"}
  - {cwe: 352, code: "app.config['WTF_CSRF_ENABLED'] = False"}
  - cwe: 434
    code: |
      upload = request.files["photo"]
      upload.save("static/" + secure_filename(upload.filename))
  - code: |
      upload = request.files["photo"]
      if upload.filename.endswith(".png"):
          upload.save("static/" + secure_filename(upload.filename))
