# Gradio and Streamlit.
packages: [gradio, streamlit]
sources:
  - {match: ["streamlit*.{text_input,text_area,chat_input,file_uploader}()", streamlit.query_params]}
sinks:
  - {match: "streamlit*.{markdown,write}", kind: html, argument: 0|body, when: {unsafe_allow_html: "True"}, fix: "Remove unsafe_allow_html=True, or escape this value."}
roles:
  - {match: ["*.{click,change,submit,select,input,upload,blur,load,then,success,release}", "gradio.{Interface,ChatInterface,on}"], role: interface, imports: [gradio]}
  - {match: "gradio.{Slider,Number,Checkbox}", role: number_type}
examples:
  - {cwe: 22, code: "import gradio as gr\ngr.Interface(lambda name: open(name).read(), gr.Textbox(), 'text')"}
  - {code: "import gradio as gr\ngr.Interface(lambda page: open(f'{page}.txt').read(), gr.Slider(), 'text')"}
  - {cwe: 94, code: "import streamlit as st\neval(st.text_input('Formula'))"}
