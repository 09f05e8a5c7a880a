# What servers have in common. One object, `web.request`, stands for a request and for the context
# that Koa, Hono, Elysia, NestJS and Next.js put around it.
cues: [req., req), request., request), ctx., session., session?., "Session(", "auth(", "cookies(", "headers("]
aliases:
  - match:
      - req
      - "?req"
      - "web.request.{req,request,raw}"
      - "web.context.{req,request}"
      - "web.socket.request"
      - "web.request.{switchToHttp,getRequest}()"
      - "{express.Request,fastify.FastifyRequest,next.NextApiRequest,next.server.NextRequest,http.IncomingMessage,koa.Context,hono.Context}()"
    name: web.request
  - match: [res, "web.{request,context}.{res,response}", "web.request.getResponse()", "{express.Response,fastify.FastifyReply,next.NextApiResponse,http.ServerResponse}()"]
    name: web.response
  - {match: "web.response.{status,code,set,header,setHeader,type,contentType,cookie,clearCookie,writeHead}()", name: web.response}
  - {match: "web.request.{get,header}", name: web.request.headers.get}
  - {match: web.request.param, name: web.request.params.get}
  - {match: ["next.headers.headers()", "web.socket.handshake.headers"], name: web.request.headers}
  - {match: ["next.headers.cookies()", web.request.cookie], name: web.request.cookies}
  - {match: ["web.request.nextUrl.searchParams", web.socket.handshake.query], name: web.request.searchParams}
sources:
  - match:
      - "web.request.{query,headers,cookies,searchParams,querystring,search,queryStringParameters,pathParameters}"
      - "web.request.{query,queries,valid}()"
      - "web.request.params"
      - "web.socket.handshake.auth"
    is_cue: false
  - {match: [web.request.body, "web.request.{text,formData,parseBody,arrayBuffer}()"], safe: [form], is_cue: false}
  - {match: "web.request.json()", when: {"0": absent}, safe: [form], is_cue: false}
  - {match: "web.request.on()", when: {"0": "'data'"}, is_cue: false}
  # A browser encodes these characters in a URL, and an attack on a page needs a browser.
  - match: ["web.request.{url,originalUrl,path,nextUrl}"]
    safe: [rooted, "no <", 'no "', "no \n", html, link]
    is_cue: false
  - {match: "web.request.{host,hostname}", safe: [redirect, link, html, script], is_cue: false}
  - {match: "{formidable,multiparty}*.originalFilename"}
  - {match: "{formidable,multiparty}*.originalFilename", label: upload}
  # Multer has removed the folders from the name.
  - {match: ["web.request.{file,files}{,[],.*}.originalname"], safe: ["no /"], is_cue: false}
  - {match: ["web.request.{file,files}{,[],.*}.{originalname,name}", "web.request.formData().*.name"], label: upload, is_cue: false}
  - {match: ["web.request.{file,files}{,[],.*}.{buffer,data,name}", "web.request.file()"], is_cue: false}
  # Multer makes up the name, unless it is told to use the sender's. The contents are input.
  - {match: &saved "web.request.{file,files}{,[],.*}.{path,filename}", safe: [number], is_cue: false}
  - {match: *saved, mentions: '\(null, .*originalname', safe: [path, probe, option], is_cue: false}
  - match: "web.request.headers.{authorization,*token,*api-key,*apikey}"
    label: identity
    is_cue: false
  - match: "web.request.{cookies,signedCookies}.{*session,*Session,*session_id,*sessionId,*token,*Token,sid,auth,jwt}"
    label: identity
    is_cue: false
  - match:
      - "web.{request,request.state,request.session,response.locals,request.locals,request.var,socket,socket.data,context}.{user,userId,userID,user_id,uid,username,currentUser,auth,account,accountId,org,organization,tenant,tenantId,member,admin,isAdmin,role,viewer,me,principal,actor,identity,claims,jwtPayload}"
      - "web.request.session.{*Id,*_id,loggedIn,authenticated,email}"
      - "web.request.{isAuthenticated,jwtVerify}()"
      - "web.request.headers.user"
      - "web.context.{session,id,sub}"
      - "*.{getServerSession,getSession,getIronSession,getServerAuthSession}()"
      - "{next-auth().auth,next-auth.jwt.getToken,@clerk/*.auth,@clerk/*.getAuth,@clerk/*.currentUser}()"
      - "*.auth.{getUser,verifyIdToken}()"
    label: identity
    is_cue: false
  - {match: web.request.method, label: method, is_cue: false}
sinks:
  - {match: web.response.send, kind: [page, response], argument: "0"}
  - {match: "web.{request,response}.body=", kind: [page, response], argument: "0", mentions: '\b(ctx|context|this)\.(response\.)?body ='}
  - {match: "web.response.{end,write}", kind: page, argument: "0", when: {"0": "[~'].*<[a-zA-Z/].*"}}
  - {match: "web.response.{end,write}", kind: page, argument: "0", mentions: "(?i)content-type.*text/html", unless: {"0": "JSON.*"}}
  - {match: web.request.html, kind: page, argument: "0"}
  - {match: [Response, next.server.NextResponse], kind: page, argument: "0", when: {"1": "(?i).*text/html.*"}}
  - {match: ["{web.response,web.request,Response,next.server.NextResponse}.json", "web.response.jsonp"], kind: response, argument: "0"}
  - {match: ["web.response.{redirect,location}", "{web.request,Response,next.server.NextResponse}.redirect", "next.navigation.{redirect,permanentRedirect}"], kind: redirect}
  - {match: "web.response.{setHeader,set,header}", kind: redirect, argument: "1", when: {"0": "(?i)'location'"}}
  - {match: web.response.writeHead, kind: redirect, argument: 1.Location|1.location}
  - {match: "web.response.{sendFile,download}", kind: path, argument: "0", unless: {1.root|2.root: "(?!absent).*"}}
  - {match: "web.response.cookie", kind: [storage, unguessable], argument: "1"}
  - {match: "web.{response,request}.{setHeader,set,header}", kind: origin, argument: "1", mentions: Allow-Credentials, when: {"0": "(?i)'access-control-allow-origin'"}}
misuses:
  - {match: "web.request.cookies.{userId,user_id}", weakness: identity-from-cookie}
  - {match: ["web.response.{cookie,setCookie}", "*.cookies.set"], weakness: script-readable-cookie, when: {"0": "(?i)'(?!.*[cx]srf).*(session|token|sid|auth|jwt).*'", 2.httpOnly: False|absent}, unless: {"1": "''"}}
sanitisers:
  # A page can choose neither of these in the browser of its victim.
  - {match: "web.request.headers.{host,referer,x-forwarded-host,x-forwarded-proto,origin}", kinds: [redirect, link, html, script]}
propagators:
  - {match: ["web.response.*", "web.request.{json,html,redirect,on}", "{Response,next.server.NextResponse}{,.json,.redirect,.next}"], passes: nothing}
roles:
  - {match: ["web.request.{query,body,json()}{,.*,[]*}", "web.input*"], role: structured}
  - {match: ["web.request.{query,body,params,headers,cookies,searchParams,json(),formData()}.*", "web.input.*", "web.request.{query,text}()"], role: text}
  - {match: "web.response.{setHeader,set,header}", role: other_type, when: {"0": "(?i)'content-type'", "1": "'(?!.*(html|xml)).*"}}
  - {match: ["web.response.{type,contentType}", "web.{request,response}.type="], role: other_type, when: {"0": "'(?!.*(html|xml)).*"}}
  - {match: "web.response.{set,writeHead}", role: other_type, when: {1|0: "(?i).*'content-type': '(?![^']*(html|xml)).*"}}
  - {match: "web.response.{setHeader,set,header,type,writeHead}", role: html_type, when: {1|0: ".*'(text/)?html.*"}}
  - {match: ["web.response.{send,end,write}", web.request.html], role: sends}
  - {match: &status ["web.response.{status,code,sendStatus,writeHead}", "web.{request,response}.{status,statusCode}=", web.request.throw], role: refuses, when: {"0": '4\d\d'}}
  - {match: *status, role: login, when: {"0": "401"}}
  - {match: &answer [Response, "{Response,next.server.NextResponse}{,.json}", "web.request.{json,text}"], role: refuses, when: {"1": "4\\d\\d|.*'status': 4\\d\\d.*"}}
  - {match: *answer, role: login, when: {"1": "401|.*'status': 401.*"}}
  - {match: ["web.response.{redirect,render,unauthorized,forbidden}", "{web.request,Response,next.server.NextResponse}.redirect", web.socket.disconnect], role: refuses}
  - {match: [web.request.throw, "next.navigation.{redirect,permanentRedirect,notFound,forbidden,unauthorized}"], role: exit}
  - {match: ["web.{response,request}.{render,view}"], role: render}
examples:
  - {cwe: 79, code: "res.send(`<p>Hello ${req.query.name}</p>`)"}
  - {code: "res.json({ said: req.query.text })"}
  - {code: "res.type('text/plain').send(req.query.text)"}
  - {cwe: 601, code: "res.redirect(req.query.next)"}
  - {code: "res.redirect('/items/' + req.query.name)"}
  - {code: "res.redirect('https://' + req.headers.host + req.url)"}
  - {cwe: 22, code: "res.sendFile('/srv/' + req.params.name)"}
  - {code: "res.sendFile(req.params.name, { root: '/srv' })"}
