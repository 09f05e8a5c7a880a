# A language model chooses the arguments of the tools that it calls.
packages: [mcp, fastmcp, langchain, langchain_core, llama_index, pydantic_ai, smolagents]
aliases:
  - match: ["{mcp,fastmcp}*.Context()", "pydantic_ai*.RunContext()", "agents*.{RunContextWrapper,ToolContext}()", "{langchain,langchain_core}.*.{RunnableConfig,ToolRuntime}()"]
    name: tool.context
roles:
  - match:
      - "*.{tool,call_tool,read_resource,get_prompt}()"
      - "*.{tool,add_tool}"
      - "{mcp,fastmcp}*.{resource,prompt}()"
      - "{langchain,langchain_core}.*.{Tool,StructuredTool,from_function}"
      - "langgraph.prebuilt.{ToolNode,create_react_agent}"
      - "llama_index.*.FunctionTool.from_defaults"
      - "agents.function_tool{,()}"
      - "anthropic.beta_{,async_}tool{,()}"
      - "pydantic_ai*.{Tool,tool_plain,tool_plain()}"
    role: resolver
  - {match: ["langchain.agents.create_agent", pydantic_ai.Agent, "google.genai.types.GenerateContentConfig", google.generativeai.GenerativeModel], role: resolver, unless: {tools: absent}}
  - {match: "{langchain,langchain_core}.*.bind_tools", role: resolver}
examples:
  - cwe: 78
    code: |
      import os
      from mcp.server.fastmcp import FastMCP
      @FastMCP("disk").tool()
      def usage(folder: str):
          os.system("du " + folder)
  - code: |
      import os
      from mcp.server.fastmcp import Context, FastMCP
      @FastMCP("disk").tool()
      def usage(depth: int, ctx: Context):
          os.system(f"du -d {depth}")
          open(ctx.request_context.lifespan_context.log)
  - {cwe: 22, code: "from fastmcp import FastMCP\n@FastMCP().resource('notes://{name}')\ndef note(name):\n  return open('notes/' + name).read()"}
  - {cwe: 22, code: "from mcp.server import Server\n@Server('a').call_tool()\nasync def call(name: str, arguments: dict):\n  open(arguments['path'])"}
  - {cwe: 22, code: "from langchain_core.tools import tool\n@tool\ndef read(path: str):\n  open(path)"}
  - {cwe: 22, code: "from langgraph.prebuilt import ToolNode\ndef read(path: str):\n  open(path)\nToolNode([read])"}
  - {cwe: 22, code: "from llama_index.core.tools import FunctionTool\ndef read(path: str):\n  open(path)\nFunctionTool.from_defaults(fn=read)"}
  - {cwe: 22, code: "from agents import function_tool\n@function_tool\ndef read(path: str):\n  open(path)"}
  - {cwe: 22, code: "from smolagents import tool\n@tool\ndef read(path: str):\n  open(path)"}
  - {cwe: 22, code: "from google.genai import types\ndef read(path: str):\n  open(path)\ntypes.GenerateContentConfig(tools=[read])"}
  - {cwe: 22, code: "from pydantic_ai import Agent\n@Agent().tool_plain\ndef read(path: str):\n  open(path)"}
  - {code: "from pydantic_ai import Agent, RunContext\n@Agent().tool\ndef read(ctx: RunContext[str]):\n  open(ctx.deps)"}
