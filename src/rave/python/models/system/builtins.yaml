packages: [click, typer, pytest, celery, tenacity, attr, attrs, typing_extensions, six, tqdm, cachetools, numba]
cues: ["input(", argv, stdin]
sources:
  - {match: ["input()", "raw_input()", sys.argv, sys.stdin, "*.parse_{,known_}args()", "getpass.getpass()"], label: local}
  - {match: ["open()", "{io,codecs,gzip}.open()"], label: file, when: {"0": "'.*'"}}
  - {match: ["traceback.format_{exc,exception,tb,stack}()"], label: trace}
  - {match: "sys.exc_info()", label: error, is_cue: false}
sinks:
  - {match: [pow, "operator.{pow,ipow,lshift}"], kind: exponent, argument: "1", when: {2|mod: absent}}
  - {match: [eval, builtins.eval], kind: code, argument: "0", fix: "Use ast.literal_eval or json.loads, or choose from a table."}
  - {match: [exec, builtins.exec, "code.Interactive*.{runsource,push}", timeit.timeit], kind: code, argument: "0"}
  - {match: "runpy.run_{path,module}", kind: import, argument: "0"}
  - {match: "{open,aiofiles.open,codecs.open,pathlib.*.open}().write", kind: lines, argument: "0", when: {made 1|mode: "'a.*"}}
  - {match: [__import__, importlib.import_module], kind: import, argument: "0"}
  - {match: [open, "{io,codecs,gzip,aiofiles,builtins}.open"], kind: path, argument: 0|file|filename}
  - {match: [open, aiofiles.open], kind: upload, unless_seen: checks_type, argument: 0|file, when: {1|mode: "'[wax].*"}}
  - {match: [bytes, bytearray], kind: size, argument: "0", when: {"0": 'int\(\)'}}
  - {match: ["{time,asyncio}.sleep", os.urandom, "secrets.token_{bytes,hex,urlsafe}"], kind: size, argument: "0"}
misuses:
  - {match: "socket.socket().bind", weakness: all-interfaces, when: {"0": "\\['', (?!0\\]).*"}}
  - {match: "*.{run,run_app,serve,listen}", weakness: all-interfaces, when: {host|0: "'0.0.0.0'"}}
  - {match: ["*.bind", "{http.server,socketserver}.*Server"], weakness: all-interfaces, when: {"0": "\\['0.0.0.0'.*"}}
sanitisers:
  - match: [int, float, complex, round, ord, hash, id, decimal.Decimal, uuid.UUID, "math.*", "bson*.ObjectId", ipaddress.IPv4Address, "*.{strptime,fromisoformat,fromtimestamp}", "datetime.{date,datetime,timedelta}", "*.hex", "*.{slugify,b32encode,hexlify}", slugify, "uuid.uuid{1,3,4,5}", time.time, "datetime.*.{now,utcnow,today}", "secrets.token_{hex,urlsafe}", os.getpid, "random.rand{int,om,range}"]
    kinds: [number]
  - {match: time.strftime, kinds: [number], when: {"0": "'.*'"}}
  # An IPv6 address may end in `%` and a zone, which is any text without a slash.
  - {match: &address "ipaddress.{ip_address,ip_network,IPv6Address}", kinds: &beside_zone [path, probe, option]}
  - {match: min, kinds: [size]}
  - {match: [repr, ascii], removes: "\n", marks: [code literal]}
  - {match: "base64.{urlsafe_,standard_,}b64encode", removes: "\n <>'\"`$;&|()*.:\\{[", when: {1|altchars: absent}}
validators:
  - {match: [int, float, uuid.UUID, ipaddress.IPv4Address, "*.strptime"], kinds: [number], raises: true}
  - {match: *address, kinds: *beside_zone, raises: true}
propagators:
  - {match: [print, hasattr, callable, issubclass, open, "{io,codecs,gzip,aiofiles}.open", "*.{exists,is_file,is_dir,isfile,isdir,getsize}"], passes: nothing}
  - {match: [ast.parse, repr, ascii, bytes, bytearray, format, "io.{StringIO,BytesIO}", "base64.*encode", "textwrap.*", pprint.pformat, "json.load{,s}", "*Error", Exception], passes: content}
  - match: ["*.{to_dict,dict,copy,items,keys,values,lists,group,groups,groupdict}", "urllib.parse.parse_qs{,l}", "{os.path,posixpath}.{dirname,splitext,split,basename,relpath,normcase,expandvars}", "pathlib.*.{absolute,expanduser,with_suffix,with_name,relative_to}", "*.gettext{,_lazy}", "ast.{parse,literal_eval}", "shlex.{split,quote,join}", "string.Template{,().substitute,().safe_substitute}", "inspect.cleandoc", mimetypes.guess_type, compile, chr, sum, abs, max, min, int, float]
    passes: content
  - {match: ["base64.*decode", binascii.unhexlify, bytes.fromhex, codecs.decode, html.unescape, "urllib.parse.unquote{,_plus}", unicodedata.normalize], passes: decoded}
  - {match: ["{os.path,posixpath}.join", "*.joinpath"], passes: joined}
  - {match: ["*.{write,writelines,append,appendleft,extend,put,put_nowait,set_result}"], passes: into_receiver}
  - {match: ["*.{getvalue,read,readline,readlines,get_nowait,result}", "{queue,asyncio,multiprocessing}.*Queue().get"], passes: receiver}
  - {match: "configparser.*().set", passes: entry_in}
  - {match: "configparser.*().get", passes: entry_out}
  - match: ["{threading,multiprocessing}.{Thread,Timer,Process}", "*.{submit,run_in_executor,to_thread,call_soon,call_later,add_task,run_in_threadpool,enqueue}"]
    passes: callback
roles:
  - {match: "typing*.*", role: any_type}
  - {match: "collections.abc.*", role: any_type}
  - {match: ["*.fixture{,()}", "*.{command,group,callback}()"], role: internal, imports: [pytest]}
  - {match: ["click.{command,group}{,()}", "{click,typer}.*.{command,group,callback}()"], role: command}
  - {match: ["*.get_{db,session,async_session,db_session,conn,connection,settings,config,redis,client}", "*.{task,shared_task,receiver,limit,cached,memoize,retry,jit,no_grad}{,()}"], role: internal}
  - {match: [sys.exit, exit, quit, os._exit, abort], role: exit}
  - {match: [open, "{io,codecs,aiofiles}.open"], role: open, argument: 0|file}
  - {match: "*.{read_text,read_bytes}", role: open, argument: made 0}
  - match: [int, float, bool, "uuid.UUID", "datetime.{date,datetime,time}", decimal.Decimal, "enum.{Enum,IntEnum,StrEnum}", "typing*.Literal"]
    role: number_type
examples:
  - {cwe: 94, code: 'eval(request.form["formula"])'}
  - {cwe: 94, code: "exec(input())"}
  - {code: 'eval("1 + %d" % int(input()))'}
  - {cwe: 22, code: 'open("pages/" + request.args["page"])'}
  - {code: "import sys\nopen(sys.argv[1])"}
  - {cwe: 770, code: '"-" * int(request.args["width"])'}
  - {code: '"-" * min(int(request.args["width"]), 80)'}
