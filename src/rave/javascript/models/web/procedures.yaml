# NestJS, tRPC, socket.io, the MCP SDK and Zod.
packages: ["@nestjs/common", "@nestjs/swagger", "@nestjs/throttler", "@trpc/server", socket, ws, zod, class-validator, "@modelcontextprotocol/sdk"]
aliases:
  - {match: ["?socket", "socket.io.Socket()"], name: web.socket}
  - {match: ["zod.{z,v3,v4,coerce,iso}"], name: zod}
roles:
  - {match: ["@nestjs/common.{Get,Post,Put,Patch,Delete,All}()", "@nestjs/websockets.SubscribeMessage()"], role: route}
  - {match: "@nestjs/common.createParamDecorator()", role: dependency}
  - {match: ["@nestjs/passport.AuthGuard", "@nestjs/common.UnauthorizedException"], role: login}
  - {match: "@trpc/server.TRPCError", role: login, when: {0.code: "'UNAUTHORIZED'"}}
  - {match: ["*.{useGlobalGuards,forRoutes}"], role: mount}
  - {match: "*.{query,mutation,subscription,action,handler}", role: procedure, when: {receiver: '.*([pP]rocedure|@trpc|safe-action|orpc).*|.*\.(input|use|output|meta)\(\)'}}
  - {match: "*.on", role: connection, when: {"0": "'connection'"}}
  - {match: web.socket.on, role: message, unless: {"0": "'(error|close|end|connect\\w*|disconnect\\w*|reconnect\\w*|open|timeout|pong|drain)'"}, mentions: '\A(?!(?s:.*)(socket\.io-client|\breact\b|\bvue\b))'}
  - {match: "socket.io*.use", role: hook}
  - {match: ["*.{tool,registerTool,setRequestHandler,addTool}", "{ai,@langchain/core.tools}.tool"], role: resolver}
  - {match: "{zod,drizzle-zod}*.{parse,safeParse,parseAsync,safeParseAsync}", role: schema}
examples:
  - code: |
      import { createInsertSchema } from 'drizzle-zod'
      const named = createInsertSchema(parts).pick({ name: true })
      app.post('/parts', (req, res) => prisma.part.create({ data: named.parse(req.body) }))
  - cwe: 915
    code: |
      import { createInsertSchema } from 'drizzle-zod'
      app.post('/parts', (req, res) => prisma.part.create({ data: createInsertSchema(parts).parse(req.body) }))
  - cwe: 78
    code: |
      import { z } from 'zod'
      import { execSync } from 'node:child_process'
      server.tool('log', { ref: z.string() }, ({ ref }) => execSync(`git log ${ref}`))
  - code: |
      import { z } from 'zod'
      import { execSync } from 'node:child_process'
      server.tool('log', { n: z.number() }, ({ n }) => execSync(`git log -${n}`))
  - cwe: 94
    code: |
      io.on('connection', (client) => client.on('run', (job) => eval(job.code)))
  - cwe: 918
    code: |
      import { Controller, Get, Query } from '@nestjs/common'
      @Controller('pages')
      class Pages { @Get() show(@Query('url') url: string) { return fetch(url) } }
  - cwe: 22
    code: |
      import { readFile } from 'node:fs/promises'
      export const read = publicProcedure.input(shape).query(({ input }) => readFile('/srv/' + input.name))
