# Processes, paths and archives in the standard library.
sinks:
  - match: ["os.{system,popen}", "{subprocess,commands}.{getoutput,getstatusoutput}", asyncio.create_subprocess_shell, "*.exec_command", "pexpect.{spawn,run}"]
    kind: command
    argument: 0|cmd|command
  - {match: &run "subprocess.{run,call,check_call,check_output,Popen}", kind: command, argument: 0|args, when: {shell: "True|1"}}
  - {match: *run, kind: program, argument: 0|args, unless: {shell: "True|1"}}
  - {match: ["os.execl{,p}", asyncio.create_subprocess_exec, os.startfile], kind: arguments}
  - {match: "os.{execv,execve,execvp,execvpe}", kind: program, argument: "1"}
  - match: ["os.{open,remove,unlink,rmdir,removedirs,walk,chmod,chown}", shutil.rmtree]
    kind: path
    argument: 0|path
  - {match: ["os.{rename,replace,symlink,link}", "shutil.{copy,copy2,copyfile,copytree,move,make_archive,unpack_archive}"], kind: path}
  - {match: "*.{read_text,read_bytes,write_text,write_bytes,unlink,rmdir}", kind: path, argument: receiver}
  - {match: "pathlib.*.{open,touch,rename}", kind: path, argument: receiver}
  - {match: ["os.path.{exists,isfile}", "os.{mkdir,makedirs,listdir,scandir}", "glob.{glob,iglob}"], kind: probe, argument: 0|path}
  - {match: "pathlib.*.{exists,iterdir,mkdir,glob}", kind: probe, argument: receiver}
  - {match: "*.write_bytes", kind: upload, argument: receiver, unless_seen: checks_type}
  - {match: ["{zlib,gzip,bz2,lzma}.decompress"], kind: decompression, argument: "0"}
  - {match: "zipfile.ZipFile().{extractall,extract,read}", kind: decompression, argument: receiver, unless_seen: checks_size}
  - {match: ["zipfile.ZipFile().open().read", "{gzip,bz2,lzma}.{open,GzipFile,BZ2File,LZMAFile}().read", "tarfile.*.extractfile().read"], kind: decompression, argument: receiver, when: {"0": absent}, unless_seen: checks_size}
  - match: "tarfile.{open,TarFile,TarFile.open}().{extractall,extract}"
    kind: archive
    argument: receiver
    when: {filter: "absent|'fully_trusted'|None"}
    unless_seen: checks_members
  - match: "tarfile.{open,TarFile,TarFile.open}().{extractall,extract}"
    kind: links
    argument: receiver
    when: {filter: "absent|'fully_trusted'|None"}
    mentions: '\A(?!(?s:.*)(\.is(sym|lnk|file|reg)\b|linkname|SYMTYPE))'
  - {match: shutil.unpack_archive, kind: archive, argument: 0|filename, when: {filter: absent}, unless: {2|format: "'zip'", 0|filename: ".*\\.zip'?"}, unless_seen: checks_members}
sources:
  - {match: ["tarfile.*.{getnames(),name}", "zipfile.*.{namelist(),filename}"], label: member, is_cue: false}
  - {match: "*.get_filename()", label: member, mentions: "get_payload|get_content|iter_attachments"}
  - {match: ["zipfile.*.file_size", "tarfile.*.size"], label: declared_size, is_cue: false}
sanitisers:
  - {match: ["{shlex,pipes}.quote", shlex.join], marks: [shell word]}
  - {match: ["{os.path,posixpath,ntpath}.basename", "pathlib.*.{name,stem,suffix}"], removes: /, unless: {receiver: '.*\.open\(\)'}}
  - {match: "os.path.splitext()[]", removes: /, when: {"0": "-?1"}}
  - {match: ["*.safe_join", safe_join], kinds: [path]}
  - {match: "io.{BytesIO,StringIO}", kinds: [path]}
  - {match: ["tempfile.{mkdtemp,mkstemp,gettempdir,TemporaryDirectory}", os.getcwd], when: {0|suffix: &written "absent|None|'.*'", 1|prefix: *written, 2|dir: *written}}
  - {match: tempfile.NamedTemporaryFile, when: {suffix: *written, prefix: *written, dir: *written}}
validators:
  - {match: ["*.is_relative_to", "*.parents", "*.parent"], kinds: [path], argument: receiver, given: resolved}
  - {match: "*.relative_to", kinds: [path], argument: receiver, given: resolved, raises: true}
  - {match: os.path.commonpath, kinds: [path], given: resolved}
  - {match: os.path.commonprefix, kinds: [path], given: resolved, flaw: prefix, unless: {"0": ".*/'?[,\\]].*"}}
  - {match: os.path.commonprefix, kinds: [path], given: resolved}
propagators:
  - {match: ["{os.path,posixpath}.{realpath,abspath,normpath}", "*.resolve"], passes: same, marks: resolved}
  - {match: ["pathlib.{Path,PurePath,PurePosixPath}", os.fspath, "*.as_posix", os.path.expanduser], passes: same, unless: {"1": "(?!absent).*"}}
  - {match: "pathlib.{Path,PurePath,PurePosixPath}", passes: joined}
  - {match: ["subprocess.*", "os.{system,popen,listdir}", "*.read_{text,bytes}"], passes: nothing}
  - {match: ["zipfile.ZipFile().{open,read}", "tarfile.*.extractfile"], passes: receiver}
roles:
  - {match: ["os.{system,popen,remove,unlink,rmdir,kill}", shutil.rmtree, *run, asyncio.create_subprocess_shell], role: acts}
  - {match: ["tarfile.{open,TarFile}", zipfile.ZipFile], role: open, argument: 0|name|file}
examples:
  - {cwe: 78, code: "import os\nos.system('host ' + request.args['name'])"}
  - {cwe: 78, code: "import subprocess\nsubprocess.run(['sh', '-c', request.form['job']])"}
  - {code: "import subprocess\nsubprocess.run(['host', request.args['name']])"}
  - {code: "import os, shlex\nos.system('host ' + shlex.quote(request.args['name']))"}
  - {cwe: 22, code: "import pathlib\n(pathlib.Path('/srv') / request.args['page']).read_text()"}
  - {code: "import os\nopen(os.path.join('/srv', os.path.basename(request.args['page'])))"}
  - {cwe: 22, code: "import tarfile\ntarfile.open(fileobj=request.files['a']).extractall('out')"}
  - {code: "import tarfile\ntarfile.open(name).extractall('out', filter='data')"}
  - {cwe: 409, code: "import gzip\ngzip.decompress(request.data)"}
