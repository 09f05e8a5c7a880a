# xAST's convention: `taint_src` is the source, and `taint_sink` runs a shell command.
# It asks whether a value depends on the source at all, so a number counts too.
weaknesses: [{id: xast, cwe: 78, kind: xast, numbers: true, message: The source reaches the sink.}]
sources: [{parameter: taint_src}, {variable: taint_src}, {parameter: __taint_src}]
sinks: [{match: [taint_sink, __taint_sink], kind: xast}]
