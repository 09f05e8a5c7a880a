packages: [shelljs, execa, ssh2, node-pty]
aliases:
  - {match: [cross-spawn, cross-spawn.sync, execa.sync, "node-pty.spawn", execa.execa, execa.execaSync], name: child_process.spawn}
sinks:
  - {match: &shell ["child_process.{exec,execSync}", shelljs.exec, "ssh2.Client().exec", "node-ssh.NodeSSH().execCommand"], kind: command, argument: "0"}
  - {match: &spawn "child_process.{spawn,spawnSync,execFile,execFileSync}", kind: command, argument: "0", when: &with_shell {2.shell|1.shell: "True|'.+'"}}
  - {match: *spawn, kind: command, argument: "1", when: {2.shell: "True|'.+'"}}
  - {match: "execa.{command,commandSync,execaCommand,execaCommandSync}", kind: command, argument: "0", when: {1.shell: "True"}}
  - {match: "execa.{shell,shellSync}", kind: command, argument: "0"}
  - {match: *spawn, kind: arguments, unless: *with_shell}
  - {match: [child_process.fork, "worker_threads.Worker"], kind: executable, argument: "0"}
  - {match: "Bun.{spawn,spawnSync}", kind: program, argument: "0"}
sanitisers:
  - {match: [shell-quote.quote], marks: [shell word]}
propagators:
  - {match: ["child_process.*", shelljs.exec], passes: nothing}
  - {match: shell-quote.quote, passes: content}
roles:
  - {match: *shell, role: acts}
  - {match: *spawn, role: acts}
examples:
  - {cwe: 78, code: "require('execa').command('host ' + req.query.name, { shell: true })"}
  - {cwe: 78, code: "require('child_process').exec('host ' + req.query.name)"}
  - {cwe: 78, code: "require('child_process').spawn('sh', ['-c', req.body.job])"}
  - {cwe: 78, code: "require('child_process').spawn('host', [req.query.name], { shell: true })"}
  - {code: "require('child_process').execFile('host', [req.query.name])"}
  - {cwe: 88, code: "require('child_process').execFile('git', ['log', req.query.ref])"}
