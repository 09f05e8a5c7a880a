# A dozen taint rules for Semgrep, as a team would write them for a Node application.
rules:
  - id: sql
    message: CWE-89
    severity: ERROR
    languages: [javascript, typescript]
    mode: taint
    pattern-sources: &sources
      - pattern: $REQ.query
      - pattern: $REQ.body
      - pattern: $REQ.params
      - pattern: $REQ.headers
      - pattern: $REQ.cookies
      - pattern: req.url
      - pattern: request.json()
      - pattern: location.hash
      - pattern: location.search
    pattern-sanitizers: &sanitisers
      - pattern: Number(...)
      - pattern: parseInt(...)
      - pattern: encodeURIComponent(...)
      - pattern: path.basename(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: $DB.query($SINK, ...)
              - pattern: $DB.execute($SINK, ...)
              - pattern: $DB.raw($SINK, ...)
              - pattern: $DB.prepare($SINK, ...)
              - pattern: $DB.run($SINK, ...)
          - focus-metavariable: $SINK
  - id: nosql
    message: CWE-943
    severity: ERROR
    languages: [javascript, typescript]
    mode: taint
    pattern-sources: *sources
    pattern-sanitizers: *sanitisers
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: $MODEL.findOne($SINK, ...)
              - pattern: $MODEL.updateOne($SINK, ...)
          - focus-metavariable: $SINK
  - id: command
    message: CWE-78
    severity: ERROR
    languages: [javascript, typescript]
    mode: taint
    pattern-sources: *sources
    pattern-sanitizers: *sanitisers
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: exec($SINK, ...)
              - pattern: execSync($SINK, ...)
              - pattern: $CP.exec($SINK, ...)
              - pattern: $CP.execSync($SINK, ...)
          - focus-metavariable: $SINK
  - id: code
    message: CWE-94
    severity: ERROR
    languages: [javascript, typescript]
    mode: taint
    pattern-sources: *sources
    pattern-sanitizers: *sanitisers
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: eval($SINK)
              - pattern: new Function(..., $SINK)
              - pattern: vm.runInNewContext($SINK, ...)
          - focus-metavariable: $SINK
  - id: read-path
    message: CWE-22
    severity: ERROR
    languages: [javascript, typescript]
    mode: taint
    pattern-sources: *sources
    pattern-sanitizers: *sanitisers
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: $FS.readFile($SINK, ...)
              - pattern: $FS.readFileSync($SINK, ...)
              - pattern: $FS.createReadStream($SINK, ...)
              - pattern: $RES.sendFile($SINK)
          - focus-metavariable: $SINK
  - id: write-path
    message: CWE-22
    severity: ERROR
    languages: [javascript, typescript]
    mode: taint
    pattern-sources: *sources
    pattern-sanitizers: *sanitisers
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: $FS.writeFile($SINK, ...)
              - pattern: $FS.writeFileSync($SINK, ...)
              - pattern: $FS.unlink($SINK, ...)
              - pattern: $FS.unlinkSync($SINK)
              - pattern: $FS.rm($SINK, ...)
          - focus-metavariable: $SINK
  - id: request
    message: CWE-918
    severity: ERROR
    languages: [javascript, typescript]
    mode: taint
    pattern-sources: *sources
    pattern-sanitizers: *sanitisers
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: fetch($SINK, ...)
              - pattern: axios.$VERB($SINK, ...)
              - pattern: https.get($SINK, ...)
          - focus-metavariable: $SINK
  - id: redirect
    message: CWE-601
    severity: ERROR
    languages: [javascript, typescript]
    mode: taint
    pattern-sources: *sources
    pattern-sanitizers: *sanitisers
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: $RES.redirect(..., $SINK)
              - pattern: router.push($SINK)
              - pattern: router.replace($SINK)
          - focus-metavariable: $SINK
  - id: page
    message: CWE-79
    severity: ERROR
    languages: [javascript, typescript]
    mode: taint
    pattern-sources: *sources
    pattern-sanitizers: *sanitisers
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: res.send($SINK)
              - pattern: res.write($SINK)
          - focus-metavariable: $SINK
  - id: markup
    message: CWE-79
    severity: ERROR
    languages: [javascript, typescript]
    mode: taint
    pattern-sources: *sources
    pattern-sanitizers: *sanitisers
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: $NODE.innerHTML = $SINK
              - pattern: document.write($SINK)
          - focus-metavariable: $SINK
  - id: pattern
    message: CWE-1333
    severity: ERROR
    languages: [javascript, typescript]
    mode: taint
    pattern-sources: *sources
    pattern-sanitizers: *sanitisers
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: new RegExp($SINK, ...)
          - focus-metavariable: $SINK
  - id: prototype
    message: CWE-1321
    severity: ERROR
    languages: [javascript, typescript]
    mode: taint
    pattern-sources: *sources
    pattern-sanitizers: *sanitisers
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: $OBJECT[$SINK][$KEY] = $VALUE
          - focus-metavariable: $SINK
