# What the frameworks for agents run, fetch and read.
packages: [langchain_community, langchain_experimental]
sinks:
  - match: ["{langchain,langchain_community,langchain_experimental}.*.Python{REPL,REPLTool,AstREPLTool}().{run,invoke}", smolagents.Tool.from_code]
    kind: code
    argument: 0|command
    fix: Run it in a container that holds no secrets and has no network. This class has no sandbox.
  - {match: "{langchain,langchain_community}.*.ShellTool().{run,invoke}", kind: command, argument: "0", fix: Offer a tool for each command that is needed.}
  - match: ["{langchain,langchain_community}.*.SQLDatabase*.run{,_no_throw}", "llama_index.*.SQLDatabase*.run_sql"]
    kind: sql
    argument: 0|command
  - match: "{langchain,langchain_community}.*.{WebBase,RecursiveUrl,AsyncHtml,Sitemap,UnstructuredURL,SeleniumURL,PlaywrightURL}Loader"
    kind: url
    argument: 0|web_path|web_paths|url|urls
  - {match: "{langchain,langchain_community}.*.{Text,PyPDF,CSV,Docx2txt,Directory}Loader", kind: path, argument: 0|file_path|path}
  - {match: "llama_index*.SimpleDirectoryReader", kind: path, argument: 0|input_dir|input_files}
  - match: "langchain_community.*.FAISS.{load_local,deserialize_from_bytes}"
    kind: deserialisation
    argument: 0|folder_path|serialized
    when: {allow_dangerous_deserialization: "True"}
    unless: {0|folder_path: "'.*'"}
    fix: The index holds a pickle, so load only one that this program has saved.
examples:
  - {cwe: 94, code: "from langchain_experimental.utilities import PythonREPL\nPythonREPL().run(request.form['a'])"}
  - {cwe: 78, code: "from langchain_community.tools import ShellTool\nShellTool().run(request.form['a'])"}
  - {cwe: 89, code: "from langchain_community.utilities import SQLDatabase\nSQLDatabase.from_uri(uri).run(request.form['a'])"}
  - {cwe: 918, code: "from langchain_community.document_loaders import WebBaseLoader\nWebBaseLoader(request.form['a'])"}
  - {cwe: 22, code: "from llama_index.core import SimpleDirectoryReader\nSimpleDirectoryReader(request.form['a'])"}
  - {cwe: 502, code: "from langchain_community.vectorstores import FAISS\nFAISS.load_local(request.form['a'], e, allow_dangerous_deserialization=True)"}
  - {code: "from langchain_community.vectorstores import FAISS\nFAISS.load_local('index', e, allow_dangerous_deserialization=True)"}
