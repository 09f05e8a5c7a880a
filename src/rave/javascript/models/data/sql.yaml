# pg, mysql2, the SQLite drivers, and the raw statements of ORMs. Most are known by their text.
packages: [pg, mysql, mysql2, sqlite, sqlite3, better-sqlite3, postgres, sqlstring]
sinks:
  - match: "*.{query,execute,exec,run,get,all,each,any,one,many,none,oneOrNone,prepare,getRow,getAll,getCell,unsafe}"
    kind: sql
    argument: 0.text|0.sql|0
    when: {0.text|0.sql|0: &sql "(?i)[~'][\\s(]*(select\\s.*(from|\\?|\\()|insert\\s+(or\\s+\\w+\\s+)?into\\s|replace\\s+into\\s|update\\s.*\\sset\\s|delete\\s+from\\s|with\\s.*\\sas\\s|(create|drop|alter|truncate)\\s+(table|database|index|user|schema)\\s).*"}
  - match: ["{pg,mysql,mysql2,sqlite,sqlite3,better-sqlite3,sequelize,typeorm,bun.sqlite}*.{query,execute,exec,prepare}", "sqlite{,3}*{Database,open}().{run,get,all,each}"]
    kind: sql
    argument: 0.text|0.sql|0
    unless: {0.text|0.sql|0: *sql}
  - match: ["*.{$queryRaw,$executeRaw,$queryRawUnsafe,$executeRawUnsafe}", "postgres()", "@vercel/postgres.sql"]
    kind: sql
    argument: "0"
    unless: {"0": '.*sql\(\)'}
  - match: ["*.{whereRaw,orWhereRaw,andWhereRaw,orderByRaw,havingRaw,groupByRaw,joinRaw}", "{knex(),*db,*trx,*knex,*Prisma,*sql}.raw", "*{sequelize,Sequelize,Sequelize()}.literal"]
    kind: sql
    argument: "0"
  - {match: "*.createQueryBuilder()*.{where,andWhere,orWhere,having,orderBy,addOrderBy}", kind: sql, argument: "0", unless: {"0": "[{\\[].*"}}
sanitisers:
  - {match: ["{mysql,mysql2,sqlstring}*.{escape,escapeId}", sqlstring-sqlite.escape, "pg*.escape{Literal,Identifier}"], marks: [sql literal]}
roles:
  - {match: "*.prepare", role: statement, when: {"0": *sql}}
  - {match: "*.query", role: statement, when: {receiver: "bun\\.sqlite.*"}}
  - {match: "statement.{get,all,run,iterate}", role: query}
examples:
  - {cwe: 89, code: "pool.query(`SELECT * FROM parts WHERE name = '${req.query.name}'`)"}
  - {code: "pool.query('SELECT * FROM parts WHERE name = $1', [req.query.name])"}
  - {cwe: 89, code: "db.prepare('DELETE FROM parts WHERE id = ' + req.params.id).run()"}
  - {code: "prisma.$queryRaw`SELECT * FROM parts WHERE name = ${req.query.name}`"}
  - {cwe: 89, code: "prisma.$queryRawUnsafe(`SELECT * FROM parts ORDER BY ${req.query.by}`)"}
  - {cwe: 89, code: "db('parts').whereRaw('size > ' + req.query.size)"}
  - {cwe: 312, code: "db.run('INSERT INTO users (pw) VALUES (?)', [req.body.password])"}
