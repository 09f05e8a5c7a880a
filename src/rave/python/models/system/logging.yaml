packages: [loguru, structlog]
sinks:
  - match: &log "{logging,*getLogger(),*get_logger(),*logger,*LOGGER,*.log,*?log,log,*_log}.{debug,info,warn,warning,error,critical,exception,log}"
    kind: logged
  - {match: "{logging,*getLogger(),*logger,*LOGGER,*.log,log}.{info,warn,warning,error,critical,exception,log}", kind: log, argument: "0:", unless: {"0": "'[^%]*(%[rd][^%]*)+'"}}
propagators:
  - {match: *log, passes: nothing}
examples:
  - {cwe: 117, code: 'logger.info("Signed in: %s", request.form["user"])'}
  - {code: 'logger.info("Signed in: %r", request.form["user"])'}
  - {code: 'logger.info(request.form["user"].replace("\n", ""))'}
  - {cwe: 532, code: 'logger.info("Tried %r", request.form["password"])'}
