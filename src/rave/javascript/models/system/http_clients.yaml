packages: [axios, got, node-fetch, undici, superagent, ky, puppeteer, playwright]
sources:
  - match: ["{fetch,node-fetch,undici.fetch}().{json,text}()", "axios{,.create()}{,.get,.post}().data", "*XMLHttpRequest().{response,responseText}", "{$,jQuery}.{get,getJSON,ajax,post}()"]
    label: file
    is_cue: false
sinks:
  - match: &fetch
      - "{fetch,node-fetch,node-fetch.default,cross-fetch,axios,got,ky,needle}"
      - "{axios,got,ky,needle,superagent}.{get,post,put,patch,delete,head,request,stream}"
      - "{http,https,undici}.{get,request,fetch}"
      - "{puppeteer,playwright}*.goto"
      - "@nestjs/axios.HttpService().{get,post,put}"
    kind: url
    argument: 0.url|0.hostname|0.host|0
    unless: {"0": "\\{(?!.*'(url|host|hostname)': ).*"}
  - {match: "axios.create().{get,post,put,patch,delete}", kind: url, argument: "0"}
  - {match: [axios.create, axios], kind: url, argument: 0.baseURL}
  - {match: "{ldapjs,ldapts}*.search", kind: ldap, argument: 1.filter}
misuses:
  - {match: ["{https,undici}.Agent", "https.{get,request}", tls.connect], weakness: certificate-unchecked, when: {0.rejectUnauthorized|1.rejectUnauthorized: "False"}, doubt: true}
  - {match: "process.env.NODE_TLS_REJECT_UNAUTHORIZED=", weakness: certificate-unchecked, when: {"0": "'?0'?"}}
propagators:
  - {match: *fetch, passes: nothing}
validators:
  # The address is looked up in order to be compared with the private ranges.
  - {match: ["dns{,.promises}.{lookup,resolve,resolve4}", net.isIP], kinds: [host], raises: true, mentions: '\b169\b|ipaddr|[pP]rivate'}
examples:
  - {cwe: 918, code: "require('axios').create({ baseURL: req.body.site })"}
  - {cwe: 90, code: "require('ldapjs').createClient().search('o=a', { filter: `(uid=${req.body.name})` })"}
  - {cwe: 918, code: "fetch(req.query.url)"}
  - {code: "fetch('https://example.org/' + req.query.page)"}
  - code: |
      const target = new URL(req.query.url)
      if (['example.org'].includes(target.hostname)) fetch(target)
