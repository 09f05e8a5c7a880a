packages: [adm-zip, unzipper, yauzl, tar, jszip, archiver, sanitize-filename]
aliases:
  - {match: [fs.promises, fs-extra, graceful-fs], name: fs}
weaknesses:
  - id: file-name-in-page
    cwe: 79
    kind: html
    syntax: html
    labels: []
    doubts: [member]
    safe_with: [["no <", 'no "', "no '"], [in text, "no <"], ['in "', 'no "'], ["in '", "no '"], [altered]]
    built_like: '<\w'
    message: Input is sent as HTML without escaping, and a file's name can hold markup.
    fix: Escape the name for HTML.
sources:
  - {match: "fs.readdir{,Sync}()", label: member, safe: [path, probe, prefix, sql, code], is_cue: false}
  - {match: ["adm-zip*.entryName", "yauzl*.fileName", "unzipper*.path"], label: member}
  - {match: "tar-stream*.name", label: member, is_cue: false}
  - {match: "*.on()", label: member, when: {"0": "'entry'"}, is_cue: false}
  - {match: ["unzipper*.uncompressedSize", "yauzl*.uncompressedSize", "adm-zip*.header.size"], label: declared_size, is_cue: false}
  - {match: "fs.readFile{,Sync}()", label: file, is_cue: false}
sinks:
  - match: ["fs.{readFile,writeFile,appendFile,unlink,rm,rmdir,open,readdir,truncate,chmod,remove,readJson,writeJson,outputFile}{,Sync}", "fs.create{Read,Write}Stream", "Bun.{write,file}", "Deno.{readTextFile,readFile,writeTextFile,writeFile,remove}"]
    kind: path
    argument: "0"
  - {match: &two "fs.{rename,copyFile,cp,copy,move,symlink,link}{,Sync}", kind: path, argument: "0"}
  - {match: *two, kind: path, argument: "1"}
  - {match: "web.request.files*.mv", kind: path, argument: "0"}
  - {match: "fs.{exists,stat,lstat,access,mkdir}{,Sync}", kind: probe, argument: "0"}
  - {match: ["fs.writeFile{,Sync}", "web.request.files*.mv"], kind: upload, argument: "0", unless_seen: checks_type}
  - {match: multer.filename, kind: upload, argument: "1", unless_seen: checks_type}
  - {match: "fs.appendFile{,Sync}", kind: lines, argument: "1"}
  - {match: "zlib.{gunzip,inflate,unzip,brotliDecompress}{,Sync}", kind: decompression, argument: "0", when: {1.maxOutputLength: absent}}
  - match: ["unzipper*.{buffer,extract}", "adm-zip*.{getData,readAsText,readFile,extractAllTo}", "jszip*.async", "yauzl*.openReadStream"]
    kind: decompression
    argument: receiver
    unless_seen: checks_size
  # A stream can be stopped at any size, so a comparison of a length anywhere in the file counts.
  - match: "*.pipe"
    kind: decompression
    argument: receiver
    when: {"0": '(unzipper|unzip-stream)\.(Parse|ParseOne|Extract)\(\)|zlib\.create(Gunzip|Inflate|Unzip|BrotliDecompress)\(\)'}
    mentions: &unlimited '\A(?!(?s:.*)(?i:(size|bytes|total\w*) *>=? *\w))'
  - match: ["unzipper.{Parse,ParseOne,Extract}().{write,end}", "zlib.create{Gunzip,Inflate,Unzip}().{write,end}"]
    kind: decompression
    argument: "0"
    mentions: *unlimited
misuses:
  - {match: "libxmljs{,2}.parseXml{,String}", weakness: xml-parser-entities, when: {1.noent: "True"}}
sanitisers:
  - {match: ["path.{basename,extname}", "path.parse().{name,base,ext}", sanitize-filename], removes: /}
validators:
  - {match: is-path-inside, kinds: [path]}
  # This one only compares the two texts.
  - {match: path-is-inside, kinds: [path], given: resolved}
propagators:
  - {match: "fs.realpath{,Sync}", passes: same, marks: resolved}
  - {match: sanitize-filename, passes: content}
  - {match: ["stream*.from", fs.createReadStream], passes: content, unless: {"0": "(?!web\\.request\\.file|Buffer).*"}}
  - {match: ["stream*.{push,write,end}"], passes: into_receiver}
  - {match: "fs.*", passes: nothing}
  - {match: ["unzipper.Open.*", adm-zip, "jszip*.loadAsync", "yauzl.{fromBuffer,open}"], passes: content}
roles:
  - {match: "fs.{unlink,rm,rmdir}{,Sync}", role: acts}
examples:
  - {cwe: 22, code: "fs.readFileSync(path.join('/srv', req.query.page))"}
  - {code: "fs.readFileSync(path.join('/srv', path.basename(req.query.page)))"}
  - code: |
      const file = path.resolve('/srv', req.query.page)
      if (file.startsWith('/srv' + path.sep)) fs.readFileSync(file)
  - cwe: 22
    code: |
      const file = path.resolve('/srv', req.query.page)
      if (file.startsWith(path.resolve('/srv'))) fs.readFileSync(file)
  - {cwe: 117, code: "fs.appendFileSync('app.log', req.body.message + '\\n')"}
  - {cwe: 409, code: "require('zlib').gunzipSync(req.body)"}
