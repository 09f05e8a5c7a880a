packages: [gradio]
aliases:
  - {match: "gradio.Request()", name: web.request}
  - {match: "gradio.{Progress,OAuthProfile,OAuthToken}()", name: gradio.context}
sinks:
  - {match: gradio.HTML, kind: html, argument: 0|value}
  - {match: gradio.Markdown, kind: html, argument: 0|value, when: {sanitize_html: "False"}, fix: Remove sanitize_html=False.}
roles:
  - {match: "gradio.render()", role: resolver}
  - {match: ["*.{click,change,submit,select,input,upload,blur,load,then,success,release}", "gradio.{Interface,ChatInterface,on}"], role: interface, imports: [gradio]}
  # The server checks a choice against the list, and gives an upload a path of its own.
  - {match: "gradio.{Slider,Number,Checkbox,Radio,Dropdown,CheckboxGroup,File,UploadButton,Image,Audio,Video}", role: number_type, unless: {allow_custom_value: "True|\\?"}}
examples:
  - {cwe: 22, code: "import gradio as gr\ngr.Interface(lambda name: open(f'docs/{name}').read(), gr.Textbox(), 'text')"}
  - {code: "import gradio as gr\ngr.Interface(lambda page: open(f'{page}.txt').read(), gr.Slider(), 'text')"}
  - {cwe: 22, code: "import gradio as gr\ngr.Interface(lambda name: open(f'docs/{name}').read(), gr.Dropdown(['a'], allow_custom_value=True), 'text')"}
  - {code: "import gradio as gr\ngr.Interface(lambda name: open(f'docs/{name}').read(), gr.Dropdown(['a']), 'text')"}
  - {code: "import gradio as gr\ngr.Interface(lambda upload: open(upload.name).read(), gr.File(), 'text')"}
  - {cwe: 79, code: "import gradio as gr\ngr.Button().click(lambda name: gr.HTML(f'<b>{name}</b>'), gr.Textbox())"}
  - {cwe: 22, code: "import gradio as gr\ndef show(visit: gr.Request):\n  open('docs/' + visit.query_params['a'])\ngr.Blocks().load(show)"}
