# Paramiko, Fabric and Invoke. A command on another machine always goes through a shell.
packages: [paramiko, fabric, invoke]
sinks:
  - match: ["fabric*.{Connection,SerialGroup,ThreadingGroup}().{run,sudo,local}", "invoke{,.Context()}.{run,sudo}"]
    kind: command
    argument: 0|command
    fix: Quote this value with shlex.quote.
  - {match: ["paramiko.*.{open_sftp,from_transport}().{get,put,open,remove,listdir}", "fabric*.Connection().{get,put}"], kind: path, argument: "0:"}
misuses:
  - {match: "*.set_missing_host_key_policy", weakness: certificate-unchecked, when: {"0": '.*(AutoAdd|Warning)Policy.*'}, imports: [paramiko]}
examples:
  - {cwe: 78, code: "import fabric\nfabric.Connection('a').run('ls ' + request.args['a'])"}
  - {code: "import fabric, shlex\nfabric.Connection('a').run('ls ' + shlex.quote(request.args['a']))"}
  - {cwe: 22, code: "import paramiko\nparamiko.SSHClient().open_sftp().get('/srv/' + request.args['a'], 'copy')"}
  - {cwe: 295, code: "import paramiko\nparamiko.SSHClient().set_missing_host_key_policy(paramiko.AutoAddPolicy())"}
