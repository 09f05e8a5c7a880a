# GitPython.
packages: [git]
sinks:
  - {match: ["git.*.git.*", "git.{Git,cmd.Git}().*"], kind: option, argument: "0:"}
  - {match: git.Repo, kind: path, argument: 0|path}
  - {match: "git.Repo.{init,clone_from}", kind: path, argument: 1|to_path}
examples:
  - {cwe: 88, code: "import git\ngit.Repo('.').git.diff(request.args['target'])"}
  - {code: "import git\ngit.Repo('.').git.diff('--', request.args['target'])"}
