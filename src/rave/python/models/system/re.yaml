sinks:
  - {match: "{re,regex}.{compile,match,search,fullmatch,findall,finditer,sub,subn,split}", kind: regex, argument: 0|pattern}
misuses:
  - {match: [re.sub, re.compile], weakness: tag-filter, when: {"0": '(?i).*<script.*'}}
sanitisers:
  - {match: re.escape, kinds: [regex, nosql]}
roles:
  - {match: "re{,.compile()}.match", role: match}
  - {match: "re{,.compile()}.{search,findall,finditer,split}", role: search}
  - {match: "re{,.compile()}.fullmatch", role: full_match}
  - {match: "re{,.compile()}.{sub,subn}", role: substitute}
examples:
  - {cwe: 400, code: "import re\nre.findall(request.args['q'], text)"}
  - {code: "import re\nre.findall(re.escape(request.args['q']), text)"}
  - {cwe: 1333, code: "import re\nre.match(r'(a+)+$', request.args['q'])"}
  - {cwe: 116, code: "import re\nre.sub('<script.*?</script>', '', page)"}
  - {code: "import re\nopen(re.sub(r'[^\\w]', '', request.args['q']))"}
