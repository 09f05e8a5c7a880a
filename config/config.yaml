# The paper's study. README.md in this folder explains each key.
# "ours" marks a choice that the paper leaves open.
study: paper
description: The full study, at the paper's time limit and, but for one rare class of FormAI, its sample sizes.

# Narrowing. Any of these sends the results to a folder of their own.
datasets: null
cwes: null
limit: null
manifest: null

fresh: false
mirror: null    # else RAVE_MIRROR, else upstream
esbmc: null     # else RAVE_ESBMC, else the pinned wheel
cache: null     # else RAVE_CACHE, else the user's cache folder
downloads: datasets/downloads
records: null   # else results/reference/runs for this study, and results/<study>/runs for others

limits:
  cpu_seconds: 60     # ours: CPU time, where the paper has wall-clock time
  memory_mib: 4096    # ours
shard_size: null      # else 12 with ESBMC, and up to 500 without
seed: 2026            # ours

corpora:
  securityeval:
    title: SecurityEval
    manifest: datasets/securityeval.csv
    archive: securityeval.tar.gz
    url: https://github.com/s2e-lab/SecurityEval/archive/13abc283db1afd5f2a42cbd7c3679eb1853ecb87.tar.gz
  juliet:
    title: Juliet
    manifest: datasets/juliet.csv
    support: datasets/juliet-support.csv
    archive: juliet.tar.gz
    url: https://github.com/arichardson/juliet-test-suite-c/archive/f88433e3443648a17671398797a04ea1f8e1a274.tar.gz
  formai:
    title: FormAI
    manifest: datasets/formai.csv
    archive: formai.zip
    url: https://github.com/FormAI-Dataset/FormAI-dataset/raw/0056a748b8a087e533be94a3ad2b2135065b0102/FormAI_dataset_C_samples-V1.zip

configurations:
  bandit:
    origin: paper
    tool: bandit
  esbmc-python:
    origin: paper
    tool: esbmc-python
    extends: uniform
  uniform:
    origin: paper
    flags:
      solver: z3
      unwind: 10
      unwinding_assertions: false
      bounds_check: false
      force_malloc_success: true
  rave:
    origin: paper
    extends: uniform
    routed: true
  # ours: bounds checks stay off in the ablations
  ablation-a:
    origin: paper
    extends: uniform
    flags: {unwind: 25, overflow_check: true}
    skip: [formai]
  ablation-b:
    origin: paper
    extends: uniform
    flags: {overflow_check: true}
    skip: [formai]
  ablation-c:
    origin: paper
    extends: uniform
    flags: {overflow_check: true, force_malloc_success: false}
    skip: [formai]
  # ours
  uniform-strong:
    extends: uniform
    flags: {unwind: 128, bounds_check: true, overflow_check: true, force_malloc_success: false}
    skip: [formai]
  uniform-asserting:
    extends: uniform
    flags: {unwinding_assertions: true}
    skip: [formai]
  # On FormAI so many runs reach the limit that these have a shorter one.
  ablation-c-10s: {extends: ablation-c, cpu_seconds: 10, only: [formai]}
  uniform-strong-10s: {extends: uniform-strong, cpu_seconds: 10, only: [formai]}
  # The depth at which FormAI is labelled, which favours it.
  uniform-shallow-10s: {extends: uniform-strong-10s, flags: {unwind: 1}, only: [formai]}
  # The recipe of FormAI's authors, with 10 s for their 30. It made our labels.
  recipe-10s:
    flags: &recipe
      unwind: 1
      unwinding_assertions: false
      overflow_check: true
      memory_leak_check: true
      extra: [--multi-property]
    cpu_seconds: 10
    only: [formai]
  # Beyond the paper: these see neither labels, comments nor telling names.
  rave-blind: {origin: beyond, tool: rave}
  # Optional: left out, and said to be, if they are not installed.
  gcc-fanalyzer: {origin: beyond, tool: gcc, skip: [formai]}
  cppcheck: {origin: beyond, tool: cppcheck, skip: [formai]}

  # For your own study: `run` can name these. docs/analysers.md explains them.
  rave-check: {enabled: false, origin: beyond, tool: rave}
  clang-sarif:
    enabled: false
    origin: beyond
    sarif:
      languages: [c]
      command:
        - clang --analyze --analyzer-output sarif -Wno-everything {options} -o {sarif} {source}
      version: clang --version
      cwes:
        core.CallAndMessage: 457
        "core.CallAndMessage: *null*": 476
        core.DivideZero: 369
        core.NonNullParamChecker: 476
        core.NullDereference: 476
        core.StackAddressEscape: 562
        core.UndefinedBinaryOperatorResult: 758
        "core.UndefinedBinaryOperatorResult: *garbage*": 457
        core.VLASize: 789
        core.uninitialized.*: 457
        deadcode.*: ignore
        security.insecureAPI.*: 676
        unix.API: 687
        unix.Malloc: 590
        "unix.Malloc: *leak*": 401
        "unix.Malloc: Attempt to free released*": 415
        "unix.Malloc: Use of memory after*": 416
        "unix.Malloc: Use of zero-allocated*": 119
        unix.MallocSizeof: 131
        unix.MismatchedDeallocator: 762
        unix.cstring.BadSizeArg: 119
        unix.cstring.NullArg: 476
  cppcheck-sarif:
    enabled: false
    origin: beyond
    sarif:
      languages: [c]
      command:
        - >-
          cppcheck --quiet --enable=warning --max-configs=1 --output-format=sarif
          --output-file={sarif} {options} {sources}
      version: cppcheck --version
      cwes:
        deallocret: 416
        syntaxError: unsupported
        unknownMacro: unsupported
        internal*Error: unsupported
        preprocessorErrorDirective: unsupported
        normalCheckLevelMaxBranches: ignore
        toomanyconfigs: ignore
  bandit-sarif:
    enabled: false
    origin: beyond
    sarif:
      languages: [python]
      command:
        - bandit --quiet --exclude "" --format sarif --output {sarif} {sources}
      version: bandit --version
      statuses: [0, 1]
      batch: true
      # An import is no flaw, and Bandit files these others under CWE-20 or CWE-78.
      cwes: {"B4??": ignore, B102: 94, B307: 94, "B31[3-9]": 611, B506: 502}
  semgrep-sarif:
    enabled: false
    origin: beyond
    sarif:
      languages: [c, python]
      command:
        - >-
          semgrep scan --config config/rules/semgrep.yaml --metrics off --disable-version-check
          --no-git-ignore --no-rewrite-rule-ids --jobs 1 --quiet --sarif --output {sarif} {sources}
      version: semgrep --version --disable-version-check
      files: [config/rules/semgrep.yaml]
      batch: true

# How `rave` treats each CWE. Any other is Medium and unchanged (ours).
# The High tiers are ours: we read a class with flags of its own as High.
routing:
  CWE-78: {tier: Low, override: true, basis: stated}
  CWE-122: {tier: High, flags: {unwind: 25, bounds_check: true}, basis: unwind stated; bounds ours}
  CWE-190: {tier: High, flags: {overflow_check: true}, basis: stated}
  CWE-191: {tier: High, flags: {overflow_check: true}, basis: stated}
  CWE-197: {tier: High, flags: {overflow_check: true}, basis: ours}
  CWE-400: {tier: Medium, flags: {memory_leak_check: true}, basis: stated}
  CWE-476: {tier: High, flags: {force_malloc_success: false}, basis: stated}
  CWE-690: {tier: High, flags: {force_malloc_success: false}, basis: stated}

# Each weight set becomes the sweep `rave-<name>`.
thresholds: {medium_from: 0.4, high_from: 0.7}
weights:
  baseline: {alpha: 0.40, beta: 0.35, gamma: 0.25}
  equal: {alpha: 0.33, beta: 0.33, gamma: 0.33}
  severity: {alpha: 0.60, beta: 0.20, gamma: 0.20}
  exploit: {alpha: 0.20, beta: 0.20, gamma: 0.60}

# The strict score (ours): the findings that count for a sample of each CWE.
families:
  CWE-78: [77, 78, 88]
  CWE-121: &bounds [119, 120, 121, 122, 123, 124, 125, 126, 127, 131, 193, 787, 788]
  CWE-122: *bounds
  CWE-190: &integer [190, 191, 197, 681]
  CWE-191: *integer
  CWE-197: *integer
  CWE-400: [400, 606, 770, 773, 789, 834]
  CWE-416: [416, 825]
  CWE-476: [476, 690]
  CWE-590: [590, 761, 762, 763]
  CWE-667: [413, 667, 764, 765, 832, 833]
  CWE-690: [252, 476, 690]

claims: config/claims.yaml
claims_cpu_seconds: 60  # the limit under which they were measured
# Each of these is tested against every other configuration.
compare_with: [rave-blind, rave, uniform, uniform-strong, uniform-shallow-10s, bandit]
held_out: datasets/juliet-held-out.txt

# Named targets. Each configuration is a target too, with `_` for `-`.
targets:
  rq1:
    language: python
    tables: [results, esbmc_python]
  rq2:
    datasets: [formai]
    configurations: [rave]
    tables: [comparison]
  rq3:
    configurations: [rave]
    tables: [per_cwe]
  rq4:
    datasets: [juliet]
    configurations: [rave, ablation-a, ablation-b, ablation-c]
    tables: [ablation_results]
  rq5:
    datasets: [juliet]
    configurations: [rave]
    tables: [runtime_per_tier]
  sweep:
    configurations: [rave]
    tables: [weight_sensitivity]

# `snakemake draw` (all ours, but for the sizes)
draw:
  output: results/draw
  juliet:
    candidates: datasets/candidates/juliet.csv
    cases: 367
  formai:
    candidates: 20000
    per_class: 97
    flags: *recipe
    cpu_seconds: 10
    # Rarest first: a program of several classes goes to the first.
    classes:
      CWE-590: free\(\) of non-dynamic memory|invalid pointer freed|free must have zero pointer offset
      CWE-190: arithmetic overflow on (add|mul|shl)
      CWE-191: arithmetic overflow on sub
      CWE-122: array bounds violated
      CWE-476: NULL pointer
    # Too rare to fill: once the others are full, look on among programs that call free.
    rare: {class: CWE-590, calls: free, cpu_seconds: 3600}
formai_labels: null     # FormAI's published label file, to draw from instead of our labels
formai_published: null  # a folder of published labels, for `snakemake label_agreement`
label_agreement: datasets/formai-agreement.csv

risk_table: null        # else the pinned one
risk_data: null         # the sources, for `snakemake risk_table`
risk_gaps:
  - The NVD extract is partial and not a random sample. 2024 is almost absent and 2025 nearly so.
  - >-
    16,014 CVEs from 2020 on are left out, because their feed does not say whether NVD or the
    vendor scored them. With them the median of CWE-416 falls from 8.8 to 7.8, that of CWE-121
    rises from 8.4 to 8.8, and that of CWE-369 falls from 5.95 to 5.5.
  - NVD rarely assigns CWE-121, 122, 197, 590 and 690, which are outside its simplified view.
  - Prevalence reflects how two benchmarks were designed. One of them is Python only.
  - The hierarchy is that of CWE 4.14.
nvd_url: https://services.nvd.nist.gov/rest/json/cves/2.0
kev_url: https://www.cisa.gov/sites/default/files/feeds/known_exploited_vulnerabilities.json
nvd_pause_seconds: null
