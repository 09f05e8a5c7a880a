# DuckDB, ClickHouse and Neo4j, whose methods are not those of the DB-API.
packages: [duckdb, clickhouse_connect, clickhouse_driver, neo4j]
weaknesses:
  - id: cypher-injection
    cwe: 943
    kind: cypher
    unsure_with: [[indirect]]
    sure_within: 12
    message: Input is built into a Cypher query.
    fix: Write $name here, and pass the value as a parameter. Choose a label from a fixed list.
sinks:
  - match: ["duckdb{,.connect(),.connect().cursor()}.{sql,query}", "clickhouse_connect.*.{query,query_df,raw_query,command}", "clickhouse_driver.*.{execute_iter,query_dataframe}"]
    kind: sql
    argument: 0|query|cmd
  - {match: ["neo4j.*.{run,execute_query}", "langchain*.Neo4jGraph().query"], kind: cypher, argument: 0|query|query_}
  - {match: "?{tx,session}.run", kind: cypher, argument: 0|query, imports: [neo4j]}
examples:
  - {cwe: 89, code: "import duckdb\nduckdb.sql(request.args['q'])"}
  - {cwe: 89, code: "import clickhouse_connect\nclickhouse_connect.get_client().command('DROP TABLE ' + request.args['q'])"}
  - {cwe: 943, code: "import neo4j\nneo4j.GraphDatabase.driver(uri).session().run('MATCH (n:' + request.args['q'])"}
  - {code: "import neo4j\nneo4j.GraphDatabase.driver(uri).execute_query('MATCH (n {a: $a})', a=request.args['q'])"}
