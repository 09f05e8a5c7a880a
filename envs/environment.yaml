# micromamba create --yes --file envs/environment.yaml
# micromamba run --name rave-code pip install --no-deps --no-build-isolation --editable .
name: rave-code
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --require-hashes
      - -r requirements.txt
