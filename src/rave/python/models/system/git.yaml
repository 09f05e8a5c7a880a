# GitPython.
packages: [git]
sinks:
  - {match: ["git.*.git.*", "git.{Git,cmd.Git}().*"], kind: option, argument: "0:"}
  - {match: "git.Repo{,.init}", kind: path, argument: 0|path}
  - {match: git.Repo.clone_from, kind: path, argument: 1|to_path}
  - {match: git.Repo.clone_from, kind: url, argument: 0|url, fix: "Check the scheme and the host against a list, since Git also clones local folders."}
examples:
  - {cwe: 88, code: "import git\ngit.Repo('.').git.diff(request.args['target'])"}
  - {code: "import git\ngit.Repo('.').git.diff('--', request.args['target'])"}
  - {cwe: 22, code: "import git\ngit.Repo.init('repos/' + request.args['name'])"}
  - {cwe: 918, code: "import git\ngit.Repo.clone_from(request.args['url'], 'copy')"}
