PYTHON ?= python3
CORES ?= all
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

.PHONY: setup demo lint oracle test test-slurm benchmark lock

setup: .venv/installed

.venv/installed: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else \
	  "RAVE-Code needs Python 3.11 to 3.14. Name one, as in: make setup PYTHON=python3.12")'
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --require-hashes --no-deps -r envs/requirements.txt
	.venv/bin/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

demo: setup
	.venv/bin/snakemake --cores $(CORES) --configfile config/demo.yaml

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# The npm packages that the models are tested against. Only the tests need Node, 18 or later.
ORACLE := tests/javascript/oracle

oracle: $(ORACLE)/node_modules/.installed

$(ORACLE)/node_modules/.installed: $(ORACLE)/package.json $(ORACLE)/package-lock.json
	cd $(ORACLE) && npm ci --ignore-scripts
	touch $@

test: lint oracle
	.venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# Needs root and Debian's slurmctld, slurmd and slurm-client: see docs/clusters.md.
test-slurm: setup
	.venv/bin/pytest -m slurm

# Each runs even if another has missed a limit. docs/evaluation.md says what they need.
BENCHMARKS := c_contracts.py c_generated.py 'real_programs.py results/real-programs' \
  'suites.py owasp --held-out' 'suites.py xast --held-out' \
  'suites.py securityeval' baxbench.py python_speed.py 'fixes.py python' study.py \
  'fixes.py c --peers' 'parsers.py third' 'fixes.py javascript --peers' \
  'suites.py xast-js --held-out' 'baxbench.py JavaScript-express' planted.py

benchmark: setup
	@missed=0; for each in $(BENCHMARKS); do \
	  .venv/bin/python benchmarks/$$each || missed=1; \
	done; exit $$missed

lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
	  --generate-hashes --no-header --no-annotate --output-file envs/requirements.txt
