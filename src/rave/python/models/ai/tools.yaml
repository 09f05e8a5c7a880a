# Language models: what they reply is input, and so are the arguments of the tools that they call.
packages: [mcp, fastmcp, openai, anthropic, litellm, ollama, langchain, langchain_core, langchain_openai, langchain_community]
sources:
  - match: ["*.{messages,completions,responses}.{create,parse,stream}()", "litellm.{,a}completion()", "ollama.*{chat,generate}()", "*.generate_content()"]
    is_cue: false
  - {match: "langchain*.{invoke,ainvoke,predict}()", is_cue: false}
cues: [completions., messages.create, responses.create, "invoke("]
roles:
  - match: ["*.{tool,call_tool,read_resource,get_prompt}()", "*.{tool,add_tool}", "{mcp,fastmcp}*.{resource,prompt}()", "langchain*.{Tool,from_function}"]
    role: resolver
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
      from mcp.server.fastmcp import FastMCP
      @FastMCP("disk").tool()
      def usage(depth: int):
          os.system(f"du -d {depth}")
