# Express, Fastify, Koa, Hono, Elysia, Node's own servers, and their usual middleware.
packages:
  [express, fastify, koa, hono, elysia, cors, helmet, morgan, multer, compression, body-parser, cookie-parser,
   cookie-session, express-session, express-rate-limit, express-validator, express-fileupload, koa-bodyparser,
   koa-body, koa-static, "@koa/cors", "@koa/router", koa-router, passport, next, csurf, serve-static]
aliases:
  - match:
      - "{express,express.Router,express-promise-router,fastify,fastify.fastify,koa,koa-router,@koa/router,hono.Hono,elysia.Elysia,polka,connect,restify.createServer}()"
      - "{express.Express,express.Application,fastify.FastifyInstance}()"
      - "?{,self.}{app,router,fastify,apiRouter}"
    name: web.router
misuses:
  - {match: [cors, "@koa/cors", "*.enableCors"], weakness: open-cors, when: {0.credentials: "True", 0.origin: "True"}}
  - {match: [express-session, cookie-session], weakness: hard-coded-key, when: {0.secret: "'.+'"}}
  - {match: cookie-parser, weakness: hard-coded-key, when: {"0": "'.+'"}}
roles:
  - {match: ["{http,https,http2}.{createServer,createSecureServer}", "{Bun,Deno}.serve"], role: register}
  - {match: "*.on", role: register, when: {"0": "'request'", receiver: "https?\\.createServer.*"}}
  - match: [passport.authenticate, "express-jwt{,.expressjwt}", koa-jwt, express-basic-auth, "hono.{jwt.jwt,bearer-auth.bearerAuth,basic-auth.basicAuth}", connect-ensure-login.ensureLoggedIn, next-auth.middleware.withAuth, "next-auth().auth", "@clerk/*.clerkMiddleware", web.request.jwtVerify]
    role: login
  - {match: passport.authenticate, role: verifies, when: {"0": "'local.*'"}}
  - {match: "*.{can,cannot,throwUnlessCan}", role: privilege}
examples:
  - cwe: 78
    code: |
      const app = require('express')()
      app.get('/ping', (request, reply) => require('child_process').exec('ping ' + request.query.host))
  - cwe: 79
    code: |
      import { Hono } from 'hono'
      new Hono().get('/hello/:name', (c) => c.html(`<b>${c.req.param('name')}</b>`))
  - cwe: 22
    code: |
      const Koa = require('koa')
      new Koa().use(async (ctx, next) => { ctx.body = require('fs').createReadStream('/srv' + ctx.path) })
  - cwe: 94
    code: |
      require('http').createServer((a, b) => { let all = ''; a.on('data', (c) => all += c); a.on('end', () => eval(all)) })
  - code: |
      const app = require('express')()
      app.use((req, res, next) => /^\w+$/.test(req.query.host) ? next() : res.sendStatus(400))
      app.get('/ping', (req, res) => require('child_process').exec('ping ' + req.query.host))
  - {cwe: 942, code: "require('cors')({ origin: true, credentials: true })"}
