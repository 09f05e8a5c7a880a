# aiofiles, AnyIO, py7zr and rarfile. The last two keep an archive's files inside the folder.
packages: [aiofiles, py7zr, rarfile]
sinks:
  - {match: ["aiofiles.os.{remove,unlink,rmdir}", anyio.open_file], kind: path, argument: 0|path|file}
  - {match: "aiofiles.os.{mkdir,makedirs,listdir,scandir}", kind: probe, argument: 0|path}
  - {match: "aiofiles.os.{rename,replace}", kind: path}
  - {match: "anyio.Path().open", kind: path, argument: receiver}
  - {match: &process "anyio.{run,open}_process", kind: command, argument: 0|command, when: &text {0|command: '~.*|web\.request\..*'}}
  - {match: *process, kind: program, argument: 0|command, unless: *text}
  - {match: "{py7zr.SevenZipFile,rarfile.RarFile}().{extractall,extract}", kind: decompression, argument: receiver, unless_seen: checks_size}
sources:
  - {match: ["py7zr.*.getnames()", "rarfile.*.{namelist(),filename}"], label: member, is_cue: false}
  - {match: ["py7zr.*.uncompressed", "rarfile.*.file_size"], label: declared_size, is_cue: false}
propagators:
  - {match: anyio.Path, passes: joined}
roles:
  - {match: [py7zr.SevenZipFile, rarfile.RarFile, anyio.open_file], role: open, argument: 0|file}
examples:
  - {cwe: 22, code: "import aiofiles.os\naiofiles.os.remove('files/' + request.args['a'])"}
  - {cwe: 78, code: "import anyio\nanyio.run_process('ls ' + request.args['a'])"}
  - {code: "import anyio\nanyio.run_process(['ls', request.args['a']])"}
  - {cwe: 409, code: "import py7zr\npy7zr.SevenZipFile(request.files['a']).extractall('out')"}
  - {code: "import rarfile\nrarfile.RarFile('own.rar').extractall('out')"}
