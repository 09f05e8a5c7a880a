# Files of trained models that can hold code.
packages: [torch, keras, tensorflow, transformers]
sinks:
  - {match: torch.load, kind: deserialisation, argument: 0|f, when: {weights_only: "False|absent"}, fix: "Pass weights_only=True, which is the default only from PyTorch 2.6."}
  - {match: "{keras,tensorflow.keras}.{models,saving}.load_model", kind: deserialisation, argument: 0|filepath, when: {safe_mode: "False"}, fix: Remove safe_mode=False.}
  - match: ["transformers.*.from_pretrained", sentence_transformers.SentenceTransformer, datasets.load_dataset, "smolagents.{load_tool,Tool.from_hub}"]
    kind: import
    argument: 0|pretrained_model_name_or_path|model_name_or_path|path|repo_id
    when: &trusting {trust_remote_code: "True"}
    fix: &distrust Remove trust_remote_code=True, or choose the name from a fixed list.
  - {match: transformers.pipeline, kind: import, argument: 1|model, when: *trusting, fix: *distrust}
  - {match: torch.hub.load, kind: import, argument: 0|repo_or_dir, fix: Choose the repository from a fixed list.}
examples:
  - {cwe: 502, code: "import torch\ntorch.load(request.files['a'])"}
  - {code: "import torch\ntorch.load(request.files['a'], weights_only=True)"}
  - {cwe: 502, code: "import keras\nkeras.models.load_model(request.args['a'], safe_mode=False)"}
  - {cwe: 94, code: "from transformers import AutoModel\nAutoModel.from_pretrained(request.args['a'], trust_remote_code=True)"}
  - {code: "from transformers import AutoModel\nAutoModel.from_pretrained(request.args['a'])"}
