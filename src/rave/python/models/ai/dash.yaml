# A browser can send a callback any value, whatever its component offers.
packages: [dash]
sinks:
  - {match: dash.html.Iframe, kind: html, argument: srcDoc}
  - {match: dash.dcc.Markdown, kind: html, argument: 0|children, when: {dangerously_allow_html: "True"}, fix: Remove dangerously_allow_html=True.}
  - {match: dash.dcc.send_file, kind: path, argument: 0|path}
  - {match: dash.dcc.Location, kind: redirect, argument: href}
roles:
  - {match: "dash{,.Dash()}.callback()", role: resolver}
examples:
  - {cwe: 22, code: "from dash import callback, dcc\n@callback()\ndef get(name):\n  return dcc.send_file('reports/' + name)"}
  - {cwe: 79, code: "from dash import Dash, html\n@Dash().callback()\ndef show(name):\n  return html.Iframe(srcDoc='<b>' + name)"}
  - {code: "from dash import callback, html\n@callback()\ndef show(name):\n  return html.B(name)"}
