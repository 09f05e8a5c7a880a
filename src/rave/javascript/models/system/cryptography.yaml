packages: [jsonwebtoken, jose, bcrypt, bcryptjs, argon2, "@nestjs/jwt"]
cues: [Math.random]
aliases:
  - {match: [bcryptjs], name: bcrypt}
  - {match: ["@nestjs/jwt.JwtService()"], name: jsonwebtoken}
sources:
  - {match: ["jsonwebtoken.{verify,verifyAsync,decode}()", jose.jwtVerify()], label: identity}
  - {match: "crypto.createHmac()*.digest()", label: signature}
sinks:
  - {match: "crypto.createHash().update", kind: digest, argument: "0"}
misuses:
  - {match: crypto.createHash, weakness: weak-hash, if_it_matters: true, when: {"0": "(?i)'(md[45]|sha1)'"}}
  - {match: "crypto.create{Cipher,Cipheriv}", weakness: weak-cipher, when: {"0": "(?i)'(des|rc[24]|bf|.*-ecb).*'"}}
  - {match: crypto.createCipheriv, weakness: fixed-iv, when: {"2": &written "'.+'"}}
  - {match: "crypto.{pbkdf2,scrypt}{,Sync}", weakness: fixed-salt, when: {"1": *written}}
  - {match: ["jsonwebtoken.{sign,verify}", "crypto.{createHmac,createCipheriv}"], weakness: hard-coded-key, when: {"1": *written}}
  - {match: jsonwebtoken.verify, weakness: signature-unchecked, when: {2.algorithms: "(?i).*'none'.*"}}
  - {match: [jsonwebtoken.decode, jose.decodeJwt], weakness: signature-unchecked, when: {"0": '(web\.|~).*|\?'}, mentions: '\A(?!(?s:.*)[vV]erify(Async)?\()', doubt: true}
  - {match: jsonwebtoken.verify, weakness: expiry-unchecked, when: {2.ignoreExpiration: "True"}}
sanitisers:
  - {match: "*.digest", kinds: [number]}
propagators:
  - {match: ["jsonwebtoken.*", "jose.*", "bcrypt.*", "argon2.*", "crypto.{pbkdf2,scrypt}{,Sync}", "crypto.create{Hmac,Hash}*"], passes: nothing}
roles:
  - {match: [crypto.timingSafeEqual, "*.constructEvent"], role: signed}
  - {match: ["bcrypt.compare{,Sync}", argon2.verify], role: verifies}
examples:
  - {cwe: 321, code: "require('jsonwebtoken').sign({ id: 1 }, 'open sesame')"}
  - {code: "require('jsonwebtoken').sign({ id: 1 }, process.env.KEY)"}
  - {cwe: 916, code: "crypto.createHash('sha256').update(req.body.password).digest('hex')"}
  - {cwe: 327, code: "crypto.createCipheriv('aes-128-ecb', key, null)"}
