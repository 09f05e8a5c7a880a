# Database drivers. Most follow the DB-API, so a method is known by its name.
packages: [psycopg, psycopg2, pymysql, MySQLdb, mysql, asyncpg, aiosqlite, databases, pyodbc, pandas]
sinks:
  - match: ["*.{execute,executemany,executescript,exec_driver_sql,execute_sql,fetchrow,fetchval,fetch_all,fetch_one,fetch_val,execute_fetchall}", "pandas.read_sql{,_query}"]
    kind: sql
    argument: 0|sql|query|statement|operation
  - {match: "*.{fetch,query,prepare,exec,raw,sql}", kind: sql, argument: 0|query, when: {"0": "(?i)[~']\\s*(select|insert|update|delete|with)\\s.*"}}
misuses:
  - {match: "{MySQLdb,pymysql}.connect", weakness: hard-coded-password, when: {"2": "'(?!\\*+')\\S+'"}}
sanitisers:
  - {match: ["psycopg*.sql.{Identifier,Literal,Placeholder}", "*.quote_ident"], marks: [sql literal]}
  - {match: "*.mogrify", marks: [sql literal], unless: {0|query: '~.*|web\.request.*'}}
  - {match: "*.escape_string", marks: [escaped quotes]}
propagators:
  - {match: "psycopg*.sql.SQL{,().format,().join}", passes: content}
  - {match: "*.{fetchone,fetchall,fetchmany}", passes: receiver}
examples:
  - {cwe: 89, code: "cursor.execute(\"SELECT * FROM parts WHERE name = '%s'\" % request.args['name'])"}
  - {cwe: 89, code: "db.execute(f'DELETE FROM parts WHERE id = {input()}')"}
  - {code: "cursor.execute('SELECT * FROM parts WHERE name = ?', (request.args['name'],))"}
  - {cwe: 312, code: "cursor.execute('INSERT INTO users (pw) VALUES (?)', [request.form['password']])"}
  - {code: "cursor.execute('INSERT INTO users (pw) VALUES (?)', [protect(request.form['password'])])"}
