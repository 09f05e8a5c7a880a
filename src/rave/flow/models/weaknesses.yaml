# What is reported. A weakness with a `kind` is a flow into a sink of that kind.
weaknesses:
  - id: sql-injection
    cwe: 89
    unsure_with: &vague [[indirect]]
    sure_within: 12
    kind: sql
    syntax: sql
    in_ledger: true
    labels: [remote, local, stored]
    doubts: &untraced [parameter, file, stored, member, untraced]
    doubts_with: [[as value]]
    safe_with:
      - ["in '", "no '"]
      - ['in "', 'no "']
      - ["in `", "no `"]
      - ["in '", escaped quotes]
      - ['in "', escaped quotes]
      - [bare, sql literal]
      - [bare, "no '", 'no "', "no  ", "no \n", "no (", "no ;", "no *", "no -"]
    built_like: (?i)\b(select|insert|update|delete|where|order by|like|values|and|or|set)\b
    message: Input is built into an SQL statement.
    fix: Put a placeholder here, and pass the value as a parameter. Choose a name from a fixed list.
    fixes:
      - given: [as value]
        fix: Replace this value and any quotes around it with a placeholder, and pass it as a parameter.
      - given: [in statement]
        fix: A placeholder cannot stand for a name or a keyword, so choose this part from a fixed list.
  - id: nosql-injection
    cwe: 943
    unsure_with: &guessed [[altered], [assumed]]
    sure_within: 9
    kind: nosql
    labels: [remote]
    safe_with: [["no '", "no (", "no *", "no +"]]
    message: Input can add operators or code to a database query.
    fix: Convert it to a string, and use the query operators with the input as a value.
  - id: query-script-injection
    cwe: 943
    unsure_with: *guessed
    kind: query script
    labels: [remote]
    yields_to: nosql-injection
    safe_with: [["no '", 'no "', "no (", "no |", "no ;"], [code literal]]
    message: Input is built into a script that the database runs.
    fix: Use the query operators, with the input as a value.
  - id: command-injection
    cwe: 78
    once_for_sink: true
    unsure_with: *vague
    sure_within: 12
    kind: command
    syntax: shell
    in_ledger: true
    labels: [remote, local, stored]
    doubts: *untraced
    safe_with:
      - [bare, shell word]
      - [bare, "no ;", "no $", "no `", "no |", "no &", "no \n", "no <", "no >"]
      - ["in '", "no '"]
      - ['in "', 'no "', "no $", "no `", 'no \']
    built_like: '\w+ '
    message: Input reaches a shell.
    fix: Pass the command as a list of arguments, with no shell, and with "--" before input.
    fixes:
      - given: [shell word]
        fix: Remove the quotes around this value. It is quoted already, and the two undo each other.
  - id: chosen-program
    cwe: 78
    unsure_with: *guessed
    sure_within: 9
    kind: executable
    in_ledger: true
    doubts: [local]
    same_field: true
    message: Input chooses the program to run.
    fix: Choose the program from a fixed table.
  - id: option-injection
    cwe: 88
    unsure_with: *guessed
    sure_within: 9
    kind: option
    in_ledger: true
    same_field: true
    doubts: [parameter]
    safe_with: [[prefixed], [not -], [no -], [resolved], [joined], [indirect]]
    message: Input becomes an argument of a program that would take it for an option.
    fix: Put "--" before this argument, or refuse a value that starts with a dash.
  - id: code-injection
    cwe: 94
    unsure_with: *vague
    sure_within: 12
    kind: code
    syntax: code
    in_ledger: true
    labels: [remote, local, stored]
    doubts: *untraced
    safe_with:
      - ["in '", "no '", 'no \']
      - ['in "', 'no "', 'no \']
      - [bare, prefixed, code literal]
      - ["no (", "no ."]
      - ["no _", "no '", 'no "', "no ["]
    message: Input is run as code.
    fix: Parse the text as data instead, for example as JSON, or choose from a table.
  - id: unbounded-arithmetic
    cwe: 400
    kind: code
    syntax: code
    labels: [remote]
    safe_with: [["no *", "no <"], ["no **"], ["in '"], ['in "']]
    yields_to: code-injection
    message: Input is evaluated as arithmetic, and one large power can take hours.
    fix: Refuse the operators ** and <<, or limit their operands.
  - id: unbounded-power
    cwe: 400
    unsure_with: *guessed
    sure_within: 9
    kind: exponent
    labels: [remote]
    numbers: true
    safe_with: [[size]]
    message: Input sets an exponent with no upper limit, and one large power can take hours.
    fix: Compare the exponent with a maximum first.
  - id: import-injection
    cwe: 94
    unsure_with: *guessed
    sure_within: 9
    kind: import
    same_field: true
    safe_with: [[altered]]
    message: Input chooses a module to import, and so which code runs.
    fix: Choose the module from a fixed table.
  - id: ldap-injection
    cwe: 90
    unsure_with: *guessed
    sure_within: 9
    kind: ldap
    in_ledger: true
    labels: [remote, local, stored, parameter]
    safe_with: [["no (", "no )", "no *"]]
    built_like: '\w='
    message: Input is built into an LDAP name or filter.
    fix: Escape it with escape_filter_chars, or escape_dn_chars for a name.
  - id: xpath-injection
    cwe: 643
    unsure_with: *guessed
    sure_within: 9
    kind: xpath
    syntax: sql
    in_ledger: true
    labels: [remote, local, stored]
    safe_with: [["no '", "in '"], ['no "', 'in "'], [bare, "no '", 'no "', "no [", "no /", "no  ", "no (", "no |", "no *"], [indirect]]
    built_like: '[/\[]'
    message: Input is built into an XPath expression.
    fix: Keep the expression constant, and pass the input as an XPath variable.
  - id: template-injection
    cwe: 1336
    unsure_with: *vague
    sure_within: 12
    kind: template
    in_ledger: true
    doubts: [parameter, stored, untraced]
    same_field: true
    safe_with: [["no {"]]
    message: Input becomes the source of a template, where it can run code.
    fix: Keep the template constant and pass the value as a variable, or use a sandboxed environment.
  - id: format-injection
    cwe: 134
    unsure_with: *guessed
    sure_within: 9
    kind: format
    labels: [remote]
    safe_with: [["no {"], [altered]]
    message: Input is used as a format string, which can read the attributes of its arguments.
    fix: Keep the format constant, or use string.Template.
  - id: header-injection
    cwe: 113
    kind: header
    unsure_with: *guessed
    labels: [remote]
    safe_with: [["no \n"], [altered]]
    message: Input is put into a response header.
    fix: Choose the value from a fixed set, or remove line breaks from it.
  - id: log-injection
    cwe: 117
    advice: true
    kind: log
    nearby: true
    labels: [remote]
    safe_with: [["no \n"], [altered]]
    message: Input is logged as it is, so line breaks in it can forge entries.
    fix: Log it with %r, or remove line breaks from it.
  - id: line-injection
    cwe: 117
    kind: lines
    labels: [remote]
    safe_with: [["no \n"], [altered]]
    message: Input is added to a file of lines as it is, so line breaks in it can forge entries.
    fix: Remove or escape its line breaks before it is written.
  - id: regex-injection
    cwe: 400
    unsure_with: *guessed
    sure_within: 9
    kind: regex
    labels: [remote]
    safe_with: [["no (", "no *", "no +", "no {"]]
    message: Input is used as a regular expression, which can take exponential time.
    fix: Pass it through re.escape.
  - id: backtracking-pattern
    cwe: 1333
    kind: backtracking
    labels: [remote]
    message: This regular expression can take exponential time on input.
    fix: Remove the nested repetition, or make it possessive.
  - id: unbounded-size
    cwe: 770
    advice: true
    kind: size
    safe_with: [[altered]]
    labels: [remote]
    numbers: true
    message: Input sets a size, a count or a delay, with no upper limit.
    fix: Compare it with a maximum first.
  - id: decompression-bomb
    cwe: 409
    kind: decompression
    numbers: true
    labels: [remote]
    once_for_input: true
    message: Input is decompressed with no limit on the size of the result.
    fix: Compare each file's size and their sum with a maximum, or read with a maximum length.
  - id: cross-site-scripting
    cwe: 79
    unsure_with: *guessed
    sure_within: 9
    kind: html
    syntax: html
    in_ledger: true
    doubts: *untraced
    doubts_with: [[declared safe, prefixed]]
    safe_with:
      - ["no <", 'no "', "no '"]
      - [in text, "no <"]
      - [in text, clean markup]
      - ['in "', 'no "']
      - ["in '", "no '"]
      - [in text, script literal]
      - [in script, script literal]
    built_like: '<\w'
    message: Input is sent back as HTML without escaping.
    fix: Escape this value for HTML, or send the answer as plain text or JSON.
    fixes:
      - given: [declared safe]
        fix: Escape this value before the text is marked as safe, or let a formatter of markup insert it.
      - given: ["no <"]
        fix: This value stands inside quotes, so escape its quotes too.
      - given: [code literal]
        fix: JSON is not escaped for HTML. Send it as application/json.
  - id: unescaped-beside-escaped
    cwe: 79
    kind: markup
    labels: []
    doubts: *untraced
    once_in_function: true
    message: Input is put into markup as it is, while other values in the same text are escaped.
    fix: Escape this value too.
  - id: script-context
    cwe: 79
    unsure_with: *guessed
    sure_within: 9
    kind: script
    safe_with: [["no (", "no  ", "no `"], [script literal], [altered]]
    same_field: true
    message: Input is shown in a script or an unquoted attribute, where HTML escaping is not enough.
    fix: Quote the attribute, or pass the value to the script as JSON that is escaped for HTML.
  - id: script-link
    cwe: 79
    unsure_with: *guessed
    sure_within: 9
    kind: link
    safe_with: [[host], [rooted], ["no :"], [altered]]
    same_field: true
    once_for_input: true
    message: Input is the start of a link, so it can be a javascript URL.
    fix: Accept only http and https URLs.
  - id: chosen-type
    cwe: 79
    kind: type
    labels: [upload, stored]
    safe_with: [[prefixed], [media type]]
    message: Input chooses the type that a file is served with, so an upload can become a page.
    fix: Choose the type from a fixed list, or send the file as an attachment.
  - id: requested-type
    cwe: 79
    kind: type
    labels: [remote]
    safe_with: [[prefixed], [media type], [joined], [altered]]
    message: Input chooses the type of the answer, so that it can become a page.
    fix: Choose the type from a fixed list.
  - id: path-traversal
    cwe: 22
    # A field for a whole path is how a local tool lets its user choose a file.
    unsure_with: [[altered], [assumed], [from widget, leading]]
    sure_within: 9
    kind: path
    in_ledger: true
    same_field: true
    once_in_function: true
    doubts: [member]
    safe_with: &confined [[path], ["no /"], ["no ..", prefixed], ["no ..", relative]]
    message: Input chooses a file's path, and can lead out of its folder.
    fix: Keep only the file's own name, or resolve the path and check that it lies in the folder.
    fixes:
      - given: ["no .."]
        fix: An absolute path replaces the folder. Resolve the path and check that it lies in the folder.
  - id: name-from-caller
    cwe: 22
    kind: path
    labels: []
    doubts: [parameter]
    doubts_with: [[joined]]
    once_in_function: true
    safe_with: [["no /"], ["no ..", prefixed], ["no ..", relative], [altered]]
    message: Input is put below a folder unchecked, and can lead out of it.
    fix: Refuse a name that is absolute or has "..", or check the resolved path against the folder.
  - id: partial-path-check
    cwe: 22
    kind: prefix
    doubts: [member]
    safe_with: [["no /"]]
    message: Input is checked by the first letters of its path, so /srv/files also admits /srv/files-old.
    fix: Compare whole folders, or end the prefix with a separator.
  - id: path-probe
    cwe: 22
    advice: true
    kind: probe
    once_in_function: true
    labels: [remote]
    safe_with: *confined
    yields_to: path-traversal
    message: Input chooses a path, and can find files or make folders outside its own.
    fix: Resolve the path and check that it lies in the folder before you look for the file.
  - id: unrestricted-upload
    cwe: 434
    kind: upload
    labels: [upload]
    message: An uploaded file is stored under its own name, with no check of its type.
    fix: Allow only known extensions, and store the file under a name of your own.
  - id: open-redirect
    cwe: 601
    unsure_with: *guessed
    sure_within: 9
    kind: redirect
    syntax: url
    in_ledger: true
    only_in: [session]
    same_field: true
    once_for_input: true
    safe_with: [[host], [indirect], [rooted, not //], [rooted, no //], [rooted, after name], ["no /", "no :", "no .", 'no \'], [bare, "no /", "no :", 'no \']]
    message: Input chooses where the user is redirected.
    fix: Redirect to a route of your own, or check the host against a list.
  - id: link-from-host-header
    cwe: 640
    kind: secret link
    labels: [remote]
    message: A link that carries a secret leads to the host that the request names.
    fix: Take the site's own address from its settings.
  - id: request-forgery
    cwe: 918
    unsure_with: *guessed
    sure_within: 9
    kind: url
    syntax: url
    in_ledger: true
    once_in_function: true
    same_field: true
    safe_with: [[host], [in browser], [rooted, after name], ["no /", "no :", "no .", 'no \'], [bare, "no /", "no :", 'no \']]
    message: Input chooses the address that the server sends a request to.
    fix: Check the host against a list, and quote what goes into the path.
  - id: unsafe-deserialisation
    cwe: 502
    unsure_with: *vague
    sure_within: 12
    kind: deserialisation
    in_ledger: true
    doubts: [local, parameter, file, stored, member, untraced]
    message: Input is deserialised in a format that can run code.
    fix: Use a format that holds only data, such as JSON.
  - id: xml-external-entities
    cwe: 611
    unsure_with: *guessed
    sure_within: 9
    kind: entities
    in_ledger: true
    doubts: [parameter]
    message: Input is parsed by an XML parser that may read the files that its entities name.
    fix: Parse with XMLParser(resolve_entities=False), or with defusedxml.
  - id: xml-entity-expansion
    cwe: 776
    unsure_with: *guessed
    sure_within: 9
    kind: xml
    message: Input is parsed as XML, whose entities can expand without limit.
    fix: Parse with defusedxml.
  - id: trust-boundary
    cwe: 501
    kind: trust
    safe_with: [[altered]]
    labels: [remote]
    message: Input goes unchecked into the session, where it will be trusted.
    fix: Store only what the server has verified, under keys of its own.
  - id: mass-assignment
    cwe: 915
    kind: fields
    safe_with: [[prefixed]]
    labels: [remote]
    message: The request chooses which fields of a record are set.
    fix: Copy only the fields on a fixed list.
  - id: role-assignment
    cwe: 915
    kind: privilege
    labels: [remote]
    numbers: true
    message: The request sets a user's role or privileges.
    fix: Set the role on the server, or allow this only to administrators.
  - id: role-from-request
    cwe: 807
    kind: decision
    safe_with: [[altered]]
    labels: [remote]
    numbers: true
    message: Access is decided by a role that the client sends.
    fix: Take the role from the authenticated user's record.
  - id: error-exposure
    cwe: 209
    advice: true
    remote: true
    kind: response
    labels: [error]
    message: The details of an error are sent to the user.
    fix: Log the error, and answer with a general message.
  - id: trace-exposure
    cwe: 209
    remote: true
    kind: response
    labels: [trace]
    message: A stack trace is sent to the user.
    fix: Log the trace, and answer with a general message.
  - id: secret-exposure
    cwe: 200
    remote: true
    kind: response
    labels: [secret]
    message: A secret or a password's hash is sent to the user.
    fix: Answer with a fixed list of fields that leaves it out.
  - id: record-exposure
    cwe: 200
    remote: true
    kind: record
    labels: [stored]
    message: A whole record is sent to the user, with its password or key.
    fix: Answer with a fixed list of fields that leaves it out.
  - id: secret-in-log
    cwe: 532
    sure_within: 4
    kind: logged
    labels: [password, token, secret]
    message: A password, token or key is written to the log.
    fix: Log who did what, and leave the credential out.
  - id: cleartext-credential
    cwe: 312
    kind: storage
    labels: [password]
    safe_with: [[not submitted]]
    message: A password is stored as it is.
    fix: Store a hash from scrypt, bcrypt or Argon2, and keep only a session's name in a cookie.
  - id: unencrypted-secret
    cwe: 522
    kind: database
    labels: [token, secret]
    advice: true
    safe_with: [[not submitted]]
    message: A secret that a user has sent is stored without encryption.
    fix: Encrypt it with a key that is kept outside the database.
  - id: cleartext-comparison
    cwe: 256
    kind: comparison
    labels: [password]
    safe_with: [[not submitted]]
    message: A password is compared with a stored one, which must then be stored in the clear.
    fix: Store a hash from scrypt, bcrypt or Argon2, and use that library's check.
  - id: fast-password-hash
    cwe: 916
    kind: digest
    unsure_with: [[not submitted, assumed]]
    once_for_input: true
    labels: [password]
    message: A password is hashed with a function that is fast to guess against.
    fix: Use scrypt, bcrypt or Argon2, with a random salt.
  - id: predictable-secret
    cwe: 330
    sure_within: 4
    kind: unguessable
    labels: [random]
    numbers: true
    at_source: true
    safe_with: [[derived]]
    message: This value has to be secret, and it is made from something predictable.
    fix: Use the secrets module.

  - id: missing-authentication
    cwe: 306
    remote: true
    message: This route changes or reveals users' data, and anyone may call it.
    fix: Require a login, as the application's other routes do.
  - id: guard-never-runs
    cwe: 306
    remote: true
    message: This route's guard never runs, because of where it stands.
    fix: Put a guard below the route's decorator, and a mixin before the view's class.
  - id: unlike-its-neighbours
    cwe: 306
    advice: true
    message: Anyone may call this route, while nearly all the others beside it need a login.
    fix: Give it the guard that they have, unless it is meant to be public.
  - id: role-unlike-its-neighbours
    cwe: 862
    remote: true
    message: Any user who is logged in may make this change, while nearly all the routes beside it ask for a role.
    fix: Give it the guard that they have, or check that the record is the user's.
  - id: default-permissions
    cwe: 862
    advice: true
    message: This view names no permissions, while most of the application's views do.
    fix: Name the permissions that it needs.
  - id: optional-signature
    cwe: 345
    remote: true
    message: A request can go on without passing this check of its signature.
    fix: Refuse a request whose signature is missing or wrong.
  - id: optional-credential
    cwe: 306
    remote: true
    message: A request can leave its key out, and is then accepted without this check.
    fix: Refuse a request that has no key.
  - id: unchecked-child
    cwe: 639
    remote: true
    message: The route checks whose the parent is, but not that this record belongs to that parent.
    fix: Filter this query by the parent too.
  - id: late-owner-check
    cwe: 639
    remote: true
    message: Input chooses a record, which is changed before the route checks whose it is.
    fix: Move the check before this change.
  - id: restriction-bypassed
    cwe: 639
    remote: true
    message: Input chooses a record from the whole table, while this view shows each user only a part.
    fix: Start this query from the view's own, which is restricted to the user.
  - id: unjoined-owner-check
    cwe: 863
    remote: true
    message: This condition on the user is about a table that the query does not join, so it excludes nothing.
    fix: Compare the record's own foreign key, or join the two tables.
  - id: missing-authorisation
    cwe: 862
    remote: true
    message: Any user who is logged in may call this administrative route.
    fix: Check the user's role.
  - id: missing-owner-check
    cwe: 639
    remote: true
    message: Input chooses a record, and nothing checks that it is the user's.
    fix: Filter the query by the current user, or compare the record's owner with them.
  - id: identity-from-cookie
    cwe: 565
    remote: true
    message: The user's identity is taken from a cookie or a header that anyone can set.
    fix: Keep it in a signed session.
  - id: csrf-exempt
    cwe: 352
    remote: true
    message: This route trusts a session cookie and changes data, but is exempt from the CSRF check.
    fix: Remove the exemption, and send the token with the request.
  - id: csrf-absent
    cwe: 352
    remote: true
    message: Forms that change data are accepted on a session cookie alone, with no CSRF token.
    fix: Turn on CSRF protection for the whole application, and set SameSite on the cookie.
  - id: csrf-off
    cwe: 352
    remote: true
    message: CSRF protection is turned off.
    fix: Turn it on, and send the token with each form.
  - id: change-by-get
    cwe: 352
    remote: true
    message: A GET request changes data, so a link on any site can do it for the user.
    fix: Accept only POST or DELETE, with a CSRF token.
  - id: insecure-cookie
    cwe: 614
    advice: true
    message: This cookie is also sent over connections that are not encrypted.
    fix: Set its Secure and HttpOnly flags.
  - id: script-readable-cookie
    cwe: 1004
    advice: true
    message: Scripts can read this cookie.
    fix: Set its HttpOnly flag.
  - id: open-cors
    cwe: 942
    remote: true
    message: Any site may call this application with the user's cookies.
    fix: List the origins that may, or do not allow credentials.
  - id: reflected-origin
    cwe: 942
    kind: origin
    labels: [remote]
    safe_with: [[host]]
    message: Whichever site asks is allowed to call this application with the user's cookies.
    fix: Compare the origin with a list first.
  - id: wildcard-host
    cwe: 16
    advice: true
    message: Any Host header is accepted, so links made from it can lead elsewhere.
    fix: List the application's own host names.
  - id: debug-mode
    cwe: 215
    remote: true
    message: Debug mode shows source code and a console to anyone who causes an error.
    fix: Leave it off, and turn it on from the environment while you develop.
  - id: autoescape-off
    cwe: 79
    message: Templates are rendered without escaping.
    fix: Turn autoescaping on.
  - id: tag-filter
    cwe: 116
    advice: true
    message: A regular expression cannot remove every form of a script tag.
    fix: Escape the text, or clean it with an HTML sanitiser.
  - id: archive-traversal
    cwe: 22
    unsure_with: *vague
    sure_within: 12
    kind: archive
    in_ledger: true
    doubts: [parameter, file, local, stored, untraced]
    message: Input is unpacked as a tar archive, whose names choose where its files are written.
    fix: Pass filter="data".
  - id: archive-link
    cwe: 59
    unsure_with: *vague
    sure_within: 12
    kind: links
    doubts: [parameter]
    yields_to: archive-traversal
    message: Input is unpacked as a tar archive, where a link can lead later files out of the folder.
    fix: Pass filter="data". Checking the files' names is not enough.
  - id: xml-parser-entities
    cwe: 611
    message: This XML parser may resolve external entities.
    fix: Pass resolve_entities=False, and leave the external-entity features off.
  - id: weak-cipher
    cwe: 327
    message: This cipher, mode or protocol is broken.
    fix: Use AES-GCM or ChaCha20-Poly1305, and TLS 1.2 or later.
  - id: weak-hash
    cwe: 328
    advice: true
    message: Collisions can be made for this hash function.
    fix: Use SHA-256, or pass usedforsecurity=False if that is so.
  - id: weak-password-hasher
    cwe: 916
    message: Passwords are hashed with a function that is fast to guess against.
    fix: Use scrypt, bcrypt or Argon2.
  - id: short-key
    cwe: 326
    message: This key is shorter than 2048 bits.
    fix: Use at least 2048 bits.
  - id: fixed-iv
    cwe: 1204
    message: The initialisation vector or nonce is a constant.
    fix: Draw a new one from os.urandom for each message.
  - id: fixed-salt
    cwe: 760
    message: The salt is a constant.
    fix: Draw a salt from os.urandom for each password, and store it with the hash.
  - id: random-text
    cwe: 330
    advice: true
    message: A code of letters or digits is drawn from a predictable generator.
    fix: Use secrets.choice.
  - id: certificate-unchecked
    cwe: 295
    message: The server's certificate is not checked.
    fix: Leave verification on, and name your own authority's certificate if you need one.
  - id: hostname-unchecked
    cwe: 297
    message: The certificate is not checked against the server's name.
    fix: Leave check_hostname on.
  - id: signature-unchecked
    cwe: 347
    remote: true
    message: The token is accepted without checking its signature.
    fix: Decode with the key and a fixed list of algorithms.
  - id: expiry-unchecked
    cwe: 613
    remote: true
    message: The token is accepted after it has expired.
    fix: Leave verify_exp on.
  - id: hard-coded-password
    cwe: 259
    message: A password is written in the source.
    fix: &change-it Read it from the environment or a secret store, and change the one that was exposed.
  - id: hard-coded-secret
    cwe: 798
    message: A key or token is written in the source.
    fix: *change-it
  - id: hard-coded-key
    cwe: 321
    message: A cryptographic key is written in the source.
    fix: *change-it
  - id: timing-comparison
    cwe: 208
    message: A signature is compared in a time that shows how much of it is right.
    fix: Use hmac.compare_digest.
  - id: all-interfaces
    cwe: 605
    advice: true
    message: This socket listens on every network interface.
    fix: Name the address that it should be reached at.
  - id: no-timeout
    cwe: 400
    advice: true
    message: This request may wait for ever.
    fix: Pass a timeout.
  - id: cleartext-mail-login
    cwe: 319
    message: The password is sent over a connection that is not encrypted.
    fix: Call starttls first, or use SMTP_SSL.

# The commands that a list of arguments does not make safe.
programs:
  - {name: '(ba|z|da|k)?sh|su', script_after: '-\w*c'}
  - {name: 'cmd|powershell|pwsh', script_after: '(?i)/c|-c|-Command'}
  - {name: 'python[\d.]*|perl|node|ruby|php', script_after: '-c|-e|-r'}
  - {name: 'git|hg|svn', takes_value: '-[CbBcmoFuRr]|--(branch|depth|message|author|grep|git-dir|work-tree|rev|since|until)|add|commit'}
  - {name: '[ef]?grep|rg', takes_value: '-\w*[efmABCgt]|--(regexp|file|include|exclude|glob)'}
  - {name: ssh, is_remote_shell: true, takes_value: '-[piloFJ]'}
  - {name: 'scp|sftp|rsync', takes_value: '-[iloFeJP]'}
  - {name: 'curl|wget', takes_value: '-[oOHdXuAPFTe]|--(url|output|header|data\S*|user)'}
  - {name: 'tar|zip|7z', takes_value: '-?[a-z]*f|-C|--(file|directory)'}
  - {name: 'find|sed|awk|gawk|pip3?|npm|nmap|make|gpg|pandoc', takes_value: '-(i?name|i?path|type|[efopr])|--(recipient|output)'}
  - {name: 'kubectl|helm', takes_value: '-[nlcfop]|--(namespace|selector|context|output|container|filename|patch|type|version|values)'}
