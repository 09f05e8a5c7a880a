# Django Channels, websockets and gRPC.
packages: [grpc]
signatures:
  - {parameters: ["text_data|content"], values: [socket.message], imports: [channels]}
  - {parameters: ["websocket|ws"], values: [socket.message], imports: [websockets]}
  - {parameters: ["request(_iterator)?", context], values: [socket.message, grpc.context], imports: [grpc]}
sources:
  - {match: [socket.message, "grpc.context.invocation_metadata()"], is_cue: false}
  - {match: "channels.*Consumer.scope[]", key: "query_string|url_route|headers|cookies"}
  - {match: "channels.*Consumer.scope[]", key: user, label: identity}
roles:
  - {match: "grpc.context.abort{,_with_status}", role: exit}
examples:
  - {cwe: 94, code: "from channels.generic import websocket\nclass A(websocket.WebsocketConsumer):\n  def receive(self, text_data=None):\n    eval(text_data)"}
  - {cwe: 94, code: "import websockets\nasync def a(websocket):\n  async for message in websocket:\n    eval(message)"}
  - {cwe: 22, code: "import grpc\nclass A:\n  def Get(self, request, context):\n    open(request.name)"}
  - {code: "import grpc\nclass A:\n  def Get(self, request, context):\n    name = request.name\n    if not name.isalnum():\n      context.abort(3, 'no')\n    open(name)"}
