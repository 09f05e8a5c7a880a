# Whoever writes any part of a prompt can steer the reply, so a reply is input.
packages: [openai, anthropic, litellm, ollama, langchain_openai, langchain_anthropic]
cues: [completions., messages.create, responses.create, generate_content]
sources:
  - match:
      - "*.chat.completions.{create,parse,stream}()"
      - "{openai,anthropic}.*.{messages,completions,responses}.{create,parse,stream}()"
      - "openai.{Chat,}Completion.create()"
      - "litellm.{,a}completion()"
      - "ollama.*{chat,generate}()"
      - "*.generate_content{,_async,_stream}()"
      - "google.{genai,generativeai}.*.send_message()"
    is_cue: false
  - {match: "?*.{messages,responses}.{create,parse,stream}()", imports: [openai, anthropic], is_cue: false}
  - match: "*.{invoke,ainvoke}()"
    imports: [langchain, langchain_core, langchain_community, langchain_openai, langchain_anthropic, langchain_google_genai, langchain_ollama, langgraph]
  - match:
      - "{langchain,langchain_openai,langchain_anthropic,langgraph}.*.{invoke,ainvoke,predict,stream,astream}()"
      - "llama_index.*.{complete,acomplete,chat,achat,as_query_engine().query}()"
      - "agents.Runner.run{,_sync,_streamed}()"
      - "pydantic_ai*.Agent().run{,_sync,_stream}()"
      - "smolagents.*Agent().run()"
examples:
  - {cwe: 78, code: "import openai, os\nreply = openai.OpenAI().chat.completions.create(messages=[request.args['q']])\nos.system(reply.choices[0].message.content)"}
  - {cwe: 94, code: "import openai\nexec(openai.OpenAI().chat.completions.create().choices[0].message.content)"}
  - {cwe: 78, code: "import anthropic, os\nos.system(anthropic.Anthropic().messages.create().content[0].text)"}
  - {cwe: 94, code: "from google import genai\neval(genai.Client().models.generate_content().text)"}
  - {cwe: 89, code: "from langchain_openai import ChatOpenAI\ndb.execute((prompt | ChatOpenAI()).invoke({}).content)"}
  - {cwe: 94, code: "from llama_index.llms.openai import OpenAI\nexec(OpenAI().complete('a').text)"}
  - {cwe: 94, code: "from agents import Runner\nexec(Runner.run_sync(agent, 'a').final_output)"}
  - {cwe: 94, code: "from pydantic_ai import Agent\nexec(Agent().run_sync('a').output)"}
  - {code: "from twilio.rest import Client\nopen(Client().messages.create().sid)"}
