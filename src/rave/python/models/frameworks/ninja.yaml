# Django Ninja. Its responses are Django's.
aliases:
  - {match: "ninja*.UploadedFile()", name: web.upload}
roles:
  - {match: "ninja*.add_router", role: mount}
  - {match: "ninja*.Schema.{dict,model_dump}", role: dump}
  - {match: "ninja.security.django_auth_{superuser,is_staff}", role: privilege}
  - {match: "ninja_jwt.authentication.{,Async}JWTAuth", role: login}
examples:
  - {cwe: 79, code: "import django.http, ninja\n@ninja.Router().get('/')\ndef a(request, name: str):\n  return django.http.HttpResponse('<b>' + name)"}
  - {cwe: 22, code: "import ninja\nclass Page(ninja.Schema):\n  name: str\n@ninja.NinjaAPI().post('/')\ndef a(request, page: Page):\n  open(page.name)"}
  - {code: "import ninja\n@ninja.NinjaAPI().get('/')\ndef a(request, name: str, page: int):\n  open(f'{page}.txt')\n  return f'<b>{name}</b>'"}
  - {cwe: 306, code: "import ninja\n@ninja.NinjaAPI().post('/admin')\ndef a(request):\n  db.execute('DELETE FROM users')"}
  - {code: "import ninja\n@ninja.NinjaAPI().post('/admin', auth=ninja.security.django_auth_superuser)\ndef a(request):\n  db.execute('DELETE FROM users')"}
