# pandas, and the other libraries that evaluate formulas.
packages: [pandas, sympy, numexpr]
sinks:
  - {match: ["pandas*.{query,eval}", "?df.{query,eval}", "?self.df.{query,eval}"], kind: code, argument: 0|expr, fix: "Keep the expression constant, and refer to the value as @name."}
  # These also take an open file, such as an upload.
  - match: ["pandas.read_{csv,excel,parquet,table,feather}", "pandas*.to_{csv,excel,parquet,json,pickle}"]
    kind: path
    argument: "0"
    when: &text {"0": '~.*|web\.request\.(args|form|values|GET|POST|query_params)\b.*'}
  - {match: "sympy*.{sympify,parse_expr}", kind: code, argument: 0|a|s, fix: &evaluates "SymPy passes text to eval. Parse it yourself, and allow only numbers, operators and known names."}
  - {match: "sympy.{S,N,simplify,expand,factor,solve,diff,integrate}", kind: code, argument: "0", when: *text, fix: *evaluates}
  - {match: numexpr.evaluate, kind: code, argument: 0|ex, fix: "NumExpr passes text to eval, behind a filter. Keep it constant, and pass values in local_dict."}
examples:
  - {cwe: 94, code: "import pandas\npandas.read_csv('a.csv').query(request.args['q'])"}
  - {code: "import pandas\ntown = request.args['q']\npandas.read_csv('a.csv').query('town == @town')"}
  - {cwe: 22, code: "import pandas\npandas.read_csv(request.args['name'])"}
  - {code: "import pandas\npandas.read_csv(request.files['table'])"}
  - {cwe: 94, code: "import sympy\nsympy.simplify(sympy.sympify(request.args['q']))"}
  - {cwe: 94, code: "import numexpr\nnumexpr.evaluate(request.args['q'])"}
