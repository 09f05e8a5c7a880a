# JavaScript's own functions and weaknesses, and the wording of advice that differs from Python's.
packages: [lodash, underscore, ramda, dayjs, moment, date-fns, debug, chalk, dotenv, uuid, nanoid, rxjs]
weaknesses:
  - id: prototype-pollution
    cwe: 1321
    kind: prototype
    labels: [remote]
    doubts: [parameter]
    unsure_with: [[altered], [assumed]]
    safe_with: [[no __proto__], [no _], [prefixed]]
    once_in_function: true
    message: Input chooses a key that is followed and then written to, so `__proto__` changes every object.
    fix: Refuse the keys __proto__, constructor and prototype, or keep the data in a Map.
  - id: list-for-text
    cwe: 843
    kind: coercion
    labels: [remote]
    message: Input is checked as a text, but the sender can make it a list, which passes the check.
    fix: Refuse a value whose typeof is not "string" before you check it.
  - id: rescanning-pattern
    cwe: 1333
    kind: rescanning
    advice: true
    labels: [remote]
    doubts: [parameter]
    doubts_with: [[exported]]
    safe_with: [[size], [in browser], [altered]]
    message: Input is searched with a regular expression that takes quadratic time on a long run of one character.
    fix: Limit the length of the input first, or split and trim it without a regular expression.
  - id: backtracking-on-argument
    cwe: 1333
    kind: backtracking
    labels: []
    doubts: [parameter]
    doubts_with: [[exported]]
    message: Input is matched with a regular expression that can take exponential time.
    fix: Remove the nested repetition.
  - id: pattern-from-caller
    cwe: 400
    kind: regex
    labels: []
    doubts: [parameter]
    doubts_with: [[exported]]
    safe_with: [["no (", "no *", "no +", "no {"], [altered]]
    message: Input is used as a regular expression, which can take exponential time.
    fix: Escape its special characters, or search for it as plain text.
  - id: name-in-statement
    cwe: 89
    kind: sql
    syntax: sql
    labels: []
    doubts: [parameter]
    doubts_with: [[exported, in statement]]
    safe_with: [["in '", "no '"], ['in "', 'no "'], ["in `", "no `"], [bare, sql literal], [altered]]
    built_like: '["`]'
    message: Input is built into an SQL statement.
    fix: Double the quotes in a name, or choose it from a fixed list.
advice:
  command-injection: Use execFile or spawn with a list of arguments and no shell, with "--" before input.
  regex-injection: Escape its special characters, or search for it as plain text.
  backtracking-pattern: Remove the nested repetition.
  ldap-injection: Escape it for a filter, or build the filter from the library's classes.
  nosql-injection: Convert it with String(), or check that its typeof is "string".
  predictable-secret: Use crypto.randomBytes or crypto.randomUUID.
  timing-comparison: Use crypto.timingSafeEqual.
  weak-hash: Use SHA-256.
  fixed-iv: Draw a new one from crypto.randomBytes for each message.
  fixed-salt: Draw a salt from crypto.randomBytes for each password, and store it with the hash.
  expiry-unchecked: Remove ignoreExpiration.
  signature-unchecked: Use verify, with the key and a fixed list of algorithms.
  log-injection: Log it with JSON.stringify, or remove line breaks from it.
  xml-parser-entities: Leave noent off.
  decompression-bomb: Pass maxOutputLength, or compare the sizes with a maximum first.
aliases:
  - {match: [url.URL, "URL.parse"], name: URL}
  - {match: url.URLSearchParams, name: URLSearchParams}
  - {match: "{path.posix,path.win32,upath,pathe}", name: path}
  - {match: [buffer.Buffer], name: Buffer}
  - {match: [lodash-es, _], name: lodash}
sources:
  - {match: "process.env.*", label: untraced, safe: [markup], is_cue: false}
  - {match: "process.argv", label: local}
  - {match: "Math.random()", label: random}
  - {match: "Date.now()", label: random, safe: [derived, number], mentions: '[tT]oken *[=:].*Date\.now'}
sinks:
  - {match: [eval, "vm.{runInContext,runInNewContext,runInThisContext,Script,compileFunction}", "vm2.*.run", safe-eval], kind: code, argument: "0"}
  - {match: Function, kind: code}
  - {match: [RegExp], kind: regex, argument: "0"}
  - {match: ["Buffer.alloc{,Unsafe}", crypto.randomBytes], kind: size, argument: "0"}
  - {match: ["node-serialize.unserialize", funcster.deepDeserialize, cryo.parse], kind: deserialisation, argument: "0"}
  - {match: ["console.{log,info,warn,error,debug}", "*{logger,Logger(),pino(),.log}.{log,info,warn,error,debug}"], kind: logged}
sanitisers:
  - match:
      - "{parseInt,parseFloat,Number,BigInt,Date,dayjs,moment}"
      - "Number.parse{Int,Float}"
      - "Math.*"
      - "{uuid.v1,uuid.v4,uuid.v7,nanoid.nanoid,crypto.randomUUID,crypto.randomInt}"
      - "*.{ObjectId,byteLength}"
    kinds: [number]
  - {match: Math.min, kinds: [size]}
  - {match: encodeURIComponent, removes: "\n <>\"`$;&|/:\\{[+"}
  - {match: encodeURI, removes: "\n <>\"`|\\{["}
  - {match: [URLSearchParams().toString, "{querystring,qs}.stringify"], removes: "\n <>\"`$;|/:\\{[", unless: {1.encode: "False"}}
  - {match: JSON.stringify, marks: [code literal]}
  - {match: JSON.stringify, removes: "\n", when: {"2": absent}}
  - {match: btoa, removes: "\n <>'\"`$;&|()*.:\\{["}
  - {match: ["lodash.escapeRegExp", escape-string-regexp, RegExp.escape], kinds: [regex, nosql]}
  - {match: [lodash.escape, escape-html, "{he,html-escaper,validator}.escape", "{he,html-entities}.encode", "{handlebars,handlebars.Utils}.escapeExpression", ejs.escapeXML], removes: "<>\"'", unless: {1.allowUnsafeSymbols: "True", 1.mode: "'nonAsciiPrintableOnly'"}}
  - {match: ["{dompurify,isomorphic-dompurify,DOMPurify}{,()}.sanitize", sanitize-html, xss, xss.filterXSS], marks: [clean markup], unless: {1.allowedTags: "False", 1.allowedAttributes: "False"}}
  - {match: serialize-javascript, marks: [script literal], unless: {1.unsafe: "True"}}
  - {match: slugify, kinds: [number], when: {1.strict: "True"}}
validators:
  - {match: ["Number.is{Integer,SafeInteger,Finite}", isFinite, uuid.validate, "validator.is{Int,Numeric,UUID,Alphanumeric}", net.isIPv4], kinds: [number], when: {2.ignore: absent}}
  - {match: "{URL,url.parse}().protocol", kinds: [link], argument: receiver, raises: true}
propagators:
  - {match: [url.parse, "URL().{href,toString}"], passes: same}
  - {match: ["{URL,url.parse}().{host,hostname,origin}"], passes: host}
  - match: [decodeURIComponent, decodeURI, unescape, atob, "{querystring,qs}.{parse,unescape}", "URL().searchParams", "url.parse().query", "{he,html-entities}.decode", lodash.unescape]
    passes: decoded
  - {match: Buffer.from, passes: decoded, when: {"1": "'(base64.*|hex)'"}}
  - match:
      - "JSON.{parse,stringify}"
      - "{qs.stringify,he.encode,he.escape,html-entities.encode,sanitize-html,serialize-javascript}"
      - "Buffer.{from,concat}"
      - "{Error,TypeError,Uint8Array,Blob,btoa,encodeURI,encodeURIComponent,parseInt,parseFloat,Number}"
      - "{Math.*,TextDecoder().decode,util.inspect,yaml.parse,js-yaml.load,json5.parse}"
      - "lodash.{get,clone,cloneDeep,omit,trim,toString,compact,uniq,first,last,escape}"
      - "{marked,marked.marked,marked.parse,marked.marked.parse,showdown.Converter().makeHtml,jsesc}"
      - "path.{basename,dirname,extname,parse,format}"
    passes: content
  - {match: ["console.*", "*.searchParams.{set,append,delete}", lodash.pick], passes: nothing}
  - {match: "URLSearchParams().{set,append}", passes: into_receiver}
  - {match: ["react.{useMemo,useEffect,useLayoutEffect,startTransition}", "vue.{computed,onMounted}", "*.{$transaction,transaction}"], passes: callback}
roles:
  - {match: "RegExp().exec", role: search}
  - {match: "RegExp().replace", role: substitute}
  - {match: process.exit, role: exit}
  - {match: "JSON.parse()*", role: structured}
  - {match: ["{marked,marked.marked,marked.parse,marked.marked.parse,showdown.Converter().makeHtml,decodeURIComponent,decodeURI,atob}()", "*.searchParams.*", "url.parse().query.*", "URLSearchParams().*"], role: text}
examples:
  - {cwe: 94, code: "eval(req.body.formula)"}
  - {cwe: 94, code: "new Function('x', 'return ' + req.query.f)"}
  - {code: "eval('1 + ' + parseInt(req.query.n))"}
  - {cwe: 400, code: "new RegExp(req.query.q).test(text)"}
  - {code: "new RegExp(req.query.q.replace(/[.*+?^${}()|[\\]\\\\]/g, '\\\\$&'))"}
  - {cwe: 1333, code: "/^(\\w+\\s?)+$/.test(req.body.name)"}
  - {cwe: 1321, code: "const all = {}; all[req.body.group][req.body.name] = 1"}
  - {code: "const all = Object.create(null); all[req.body.group][req.body.name] = 1"}
  - {cwe: 330, code: "const resetToken = Math.random().toString(36)"}
  - {cwe: 532, code: "console.log(req.body.password)"}
