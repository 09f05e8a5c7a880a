packages: [yaml, dill, cloudpickle, jsonpickle, joblib, ruamel, numpy, marshmallow]
sinks:
  - match: ["{pickle,cPickle,_pickle,dill,cloudpickle,marshal,joblib}.{load,loads,Unpickler}", "jsonpickle.{decode,loads}", pandas.read_pickle, shelve.open]
    kind: deserialisation
    argument: "0"
  - {match: "yaml.unsafe_load{,_all}", kind: deserialisation, argument: 0|stream, fix: &safe-load Call yaml.safe_load instead.}
  - {match: "yaml.load{,_all}", kind: deserialisation, argument: 0|stream, when: {1|Loader: 'absent|yaml.*\.C?(Unsafe|Full)?Loader'}, fix: *safe-load}
  - {match: "ruamel.yaml.YAML().load{,_all}", kind: deserialisation, argument: 0|stream, when: {made typ: "'unsafe'"}, fix: Pass typ="safe".}
  - {match: numpy.load, kind: deserialisation, argument: 0|file, when: {allow_pickle: "True"}, fix: Remove allow_pickle=True.}
roles:
  - {match: "{json,yaml,pickle,toml}.{dump,safe_dump}", role: writes_to, argument: 1|fp|stream|file}
sanitisers:
  - {match: pickle.dumps, kinds: [deserialisation]}
  - {match: "marshmallow.*.load", kinds: [fields], unless: {unknown: &include "(?i).*include'?", made unknown: *include}}
examples:
  - {code: "import pickle\npickle.loads(pickle.dumps(request.get_json()))"}
  - {cwe: 502, code: "import base64, pickle\npickle.loads(base64.b64decode(request.cookies['cart']))"}
  - {cwe: 502, code: "import yaml\nyaml.load(request.data)"}
  - {code: "import yaml\nyaml.load(request.data, Loader=yaml.SafeLoader)"}
  - {cwe: 502, code: "from ruamel.yaml import YAML\nYAML(typ='unsafe').load(request.data)"}
  - {code: "from ruamel.yaml import YAML\nYAML().load(request.data)"}
  - {cwe: 502, code: "import joblib\njoblib.load(request.files['model'])"}
