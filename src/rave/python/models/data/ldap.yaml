packages: [ldap, ldap3]
sinks:
  - {match: "*.search_{s,st,ext,ext_s}", kind: ldap, argument: 0|base}
  - {match: "*.search_{s,st,ext,ext_s}", kind: ldap, argument: 2|filterstr}
  - {match: "ldap3.*.search", kind: ldap, argument: 0|search_base}
  - {match: "ldap3.*.search", kind: ldap, argument: 1|search_filter}
  - {match: "*.search", kind: ldap, argument: 1|search_filter, imports: [ldap, ldap3], unless: {receiver: "re(\\..*)?"}}
sanitisers:
  - {match: "*.{escape_filter_chars,escape_dn_chars,escape_rdn,filter_format}", kinds: [ldap]}
propagators:
  - {match: ["*.search_{s,st,ext,ext_s}", "ldap3.*.search"], passes: nothing}
examples:
  - {cwe: 90, code: "import ldap\nlink.search_s('o=shop', 2, '(cn=%s)' % request.args['cn'])"}
  - {code: "import ldap\nlink.search_s('o=shop', 2, '(cn=%s)' % ldap.filter.escape_filter_chars(request.args['cn']))"}
