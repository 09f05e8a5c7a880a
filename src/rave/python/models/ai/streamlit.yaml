packages: [streamlit]
sources:
  - {match: ["streamlit*.{text_input,text_area,chat_input,file_uploader,data_editor,experimental_get_query_params}()", streamlit.query_params, "streamlit.context.{headers,cookies}"]}
  - {match: "streamlit*.file_uploader().name", label: upload, is_cue: false}
sinks:
  - {match: "streamlit*.{markdown,write,caption}", kind: html, argument: 0|body, when: {unsafe_allow_html: "True"}, fix: "Remove unsafe_allow_html=True, or escape this value."}
  - {match: streamlit.components.v1.html, kind: html, argument: 0|html}
  - {match: "streamlit*.html", kind: html, argument: 0|body, when: {unsafe_allow_javascript: "True"}, fix: "Remove unsafe_allow_javascript=True, or escape this value."}
roles:
  - {match: "streamlit.{stop,rerun}", role: exit}
examples:
  - {cwe: 94, code: "import streamlit as st\neval(st.text_input('Formula'))"}
  - {cwe: 94, code: "import streamlit as st\nst.session_state.formula = st.chat_input()\neval(st.session_state.formula)"}
  - {cwe: 79, code: "import streamlit as st\nst.components.v1.html('<b>' + st.query_params['a'])"}
  - {code: "import streamlit as st\nst.html('<b>' + st.query_params['a'])"}
  - {code: "import streamlit as st\nname = st.text_input('Name')\nif not name.isalnum():\n  st.stop()\nopen(name)"}
