packages: [pandas]
sinks:
  - {match: "pandas*.{query,eval}", kind: code, argument: 0|expr, fix: "Keep the expression constant, and refer to the value as @name."}
  - {match: "pandas.read_{csv,excel,parquet,table,feather}", kind: path, argument: "0", when: {"0": "~.*"}}
examples:
  - {cwe: 94, code: "import pandas\npandas.read_csv('a.csv').query(request.args['q'])"}
  - {code: "import pandas\ntown = request.args['q']\npandas.read_csv('a.csv').query('town == @town')"}
