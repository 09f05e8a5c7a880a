$schema: https://json-schema.org/draft/2020-12/schema
description: The study's configuration. config/README.md explains each key.
type: object
additionalProperties: false
required: [study, limits, corpora, configurations, routing, thresholds, weights]
properties:
  study: {$ref: "#/$defs/name", not: {enum: [reference, draw, risk]}}
  description: {type: string}
  datasets: {type: [string, array, "null"], minItems: 1}
  cwes: {type: [string, integer, number, array, "null"], minItems: 1}
  limit: {type: [integer, "null"], minimum: 1}
  manifest: {$ref: "#/$defs/path"}
  fresh: {enum: [true, false, "true", "false", "TRUE", "FALSE", "yes", "no", 1, 0]}
  mirror: {$ref: "#/$defs/path"}
  esbmc: {$ref: "#/$defs/path"}
  cache: {$ref: "#/$defs/path"}
  downloads: {type: string}
  records: {$ref: "#/$defs/path"}
  limits:
    type: object
    additionalProperties: false
    properties:
      cpu_seconds: {type: integer, minimum: 1, maximum: 86400}
      memory_mib: {type: integer, minimum: 64, maximum: 4194304}
  shard_size: {$ref: "#/$defs/count"}
  seed: {type: integer, minimum: 0}
  corpora:
    type: object
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [manifest]
      anyOf: [required: [folder], required: [url, archive]]
      properties:
        title: {type: string}
        manifest: {type: string}
        support: {type: string}
        folder: {type: string}
        archive: {type: string, pattern: '^[\w.-]+\.(zip|tar\.gz)$'}
        url: {type: string, pattern: "^https?://"}
        first: {$ref: "#/$defs/count"}
  configurations:
    type: object
    required: [uniform, rave]
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        tool: {enum: [esbmc, esbmc-python, bandit, rave, gcc, cppcheck]}
        origin: {enum: [paper, ours, beyond]}
        extends: {type: string}
        flags: {$ref: "#/$defs/flags"}
        routed: {type: boolean}
        esbmc: {type: string}
        skip: {$ref: "#/$defs/names"}
        enabled: {type: boolean}
  routing:
    type: object
    propertyNames: {$ref: "#/$defs/cwe"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [tier]
      properties:
        tier: {enum: [Low, Medium, High]}
        flags: {$ref: "#/$defs/flags"}
        override: {type: boolean}
        basis: {type: string}
  thresholds:
    type: object
    additionalProperties: false
    properties:
      medium_from: {$ref: "#/$defs/share"}
      high_from: {$ref: "#/$defs/share"}
  weights:
    type: object
    required: [baseline]
    propertyNames: {$ref: "#/$defs/name"}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        alpha: {$ref: "#/$defs/share"}
        beta: {$ref: "#/$defs/share"}
        gamma: {$ref: "#/$defs/share"}
        medium_from: {$ref: "#/$defs/share"}
        high_from: {$ref: "#/$defs/share"}
  families:
    type: object
    propertyNames: {$ref: "#/$defs/cwe"}
    additionalProperties: {type: array, items: {$ref: "#/$defs/count"}}
  claims: {type: string}
  compare_with: {$ref: "#/$defs/names"}
  held_out: {type: string}
  targets:
    type: object
    propertyNames: {pattern: "^[a-z][a-z0-9_]*$"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [tables]
      properties:
        datasets: {$ref: "#/$defs/names"}
        language: {enum: [c, python]}
        configurations: {$ref: "#/$defs/names"}
        tables: {$ref: "#/$defs/names"}
  draw:
    type: object
    additionalProperties: false
    properties:
      output: {type: string}
      juliet:
        type: object
        additionalProperties: false
        properties:
          candidates: {type: string}
          cases: {$ref: "#/$defs/count"}
      formai:
        type: object
        additionalProperties: false
        properties:
          candidates: {$ref: "#/$defs/count"}
          per_class: {$ref: "#/$defs/count"}
          flags: {$ref: "#/$defs/flags"}
          cpu_seconds: {$ref: "#/$defs/count"}
          classes:
            type: object
            propertyNames: {$ref: "#/$defs/cwe"}
            additionalProperties: {type: string, format: regex}
          rare:
            type: object
            additionalProperties: false
            properties:
              class: {$ref: "#/$defs/cwe"}
              calls: {type: string, pattern: '^\w+$'}
              cpu_seconds: {type: integer, minimum: 0}
  formai_labels: {$ref: "#/$defs/path"}
  formai_published: {$ref: "#/$defs/path"}
  label_agreement: {type: string}
  risk_table: {$ref: "#/$defs/path"}
  risk_data: {$ref: "#/$defs/path"}
  risk_gaps: {$ref: "#/$defs/names"}
  nvd_url: {type: string, pattern: "^https?://"}
  kev_url: {type: string, pattern: "^https?://"}
  nvd_pause_seconds: {type: [number, "null"], minimum: 0}
$defs:
  name: {type: string, pattern: "^[A-Za-z][A-Za-z0-9_.-]*$", maxLength: 60}
  names: {type: array, items: {type: string}}
  path: {type: [string, "null"], minLength: 1}
  cwe: {type: string, pattern: "^CWE-[1-9][0-9]*$"}
  count: {type: integer, minimum: 1}
  share: {type: number, minimum: 0, maximum: 1}
  flags:
    type: object
    additionalProperties: false
    properties:
      solver: {enum: [z3, bitwuzla, boolector, cvc4, cvc5, mathsat, yices, null]}
      unwind: {$ref: "#/$defs/count"}
      unwinding_assertions: {type: boolean}
      bounds_check: {type: boolean}
      force_malloc_success: {type: boolean}
      overflow_check: {type: boolean}
      memory_leak_check: {type: boolean}
      extra: {type: array, items: {type: string}}
