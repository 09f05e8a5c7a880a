$schema: https://json-schema.org/draft/2020-12/schema
description: A row of a manifest that `corpora` names. Paths are relative to the dataset's root.
type: object
additionalProperties: false
required: [sample, path, cwe, vulnerable]
properties:
  sample: {type: string, pattern: '^\w'}
  path: {type: string, pattern: '^(?!/)(?!.*\.\./).+\.(c|py)$'}
  cwe: {type: string, pattern: "^(CWE-[1-9][0-9]*)?$"}
  vulnerable: {enum: ["0", "1"]}
  authors_label:
    description: The label of the dataset's authors, where the paper uses another.
    enum: ["", "0", "1"]
  variant:
    description: Samples of one variant are near-copies, and are resampled together.
    type: string
  defines: {description: Macros to define (space-separated)., type: string}
  support:
    description: Sources to link and headers to include (space-separated).
    type: string
    pattern: '^(?!.*\.\./)(?!(.* )?/).*$'
  sha256:
    description: Of the file with CRLF turned into LF. Required of anything that is downloaded.
    type: string
    pattern: "^([0-9a-f]{64})?$"
