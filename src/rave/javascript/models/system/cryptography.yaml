packages: [jsonwebtoken, jose, bcrypt, bcryptjs, argon2, "@nestjs/jwt"]
cues: [Math.random]
weaknesses:
  - id: token-only-decoded
    cwe: 347
    kind: claims
    labels: [remote]
    message: Input is decoded as a token, and its signature is not checked.
    fix: Use verify, with the key and a fixed list of algorithms.
aliases:
  - {match: [bcryptjs], name: bcrypt}
  - {match: ["@nestjs/jwt.JwtService()"], name: jsonwebtoken}
sources:
  - {match: ["jsonwebtoken.{verify,verifyAsync,decode}()", jose.jwtVerify()], label: identity}
  - {match: "crypto.createHmac()*.digest()", label: signature}
sinks:
  # With its header, it is decoded to find the key that it is then verified with.
  - {match: [jsonwebtoken.decode, jose.decodeJwt], kind: claims, argument: "0", unless: {1.complete: "True"}}
  - {match: "crypto.createHash().update", kind: digest, argument: "0"}
misuses:
  - {match: crypto.createHash, weakness: weak-hash, if_it_matters: true, when: {"0": "(?i)'(md[45]|sha1)'"}}
  - {match: "crypto.create{Cipher,Cipheriv}", weakness: weak-cipher, when: {"0": "(?i)'(des|rc[24]|bf|.*-ecb).*'"}}
  - {match: crypto.createCipheriv, weakness: fixed-iv, when: {"2": &written "'.+'"}}
  - {match: "crypto.{pbkdf2,scrypt}{,Sync}", weakness: fixed-salt, when: {"1": *written}}
  - {match: ["jsonwebtoken.{sign,verify}", "crypto.{createHmac,createCipheriv}"], weakness: hard-coded-key, when: {"1": *written}}
  - {match: jsonwebtoken.verify, weakness: signature-unchecked, when: {2.algorithms: "(?i).*'none'.*"}}
  - {match: jsonwebtoken.verify, weakness: expiry-unchecked, when: {2.ignoreExpiration: "True"}}
sanitisers:
  - {match: "*.digest", kinds: [number]}
validators:
  - {match: ["jsonwebtoken.{verify,verifyAsync}", jose.jwtVerify], kinds: [claims], raises: true}
propagators:
  - {match: ["jsonwebtoken.{sign,verify,decode}{,Async}", "jose.{jwtVerify,jwtDecrypt,decodeJwt,SignJWT*}", "bcrypt.*", "argon2.*", "crypto.{pbkdf2,scrypt}{,Sync}", "crypto.createHmac*"], passes: nothing}
roles:
  - {match: [crypto.timingSafeEqual, "*.constructEvent"], role: signed}
  - {match: ["bcrypt.compare{,Sync}", argon2.verify], role: verifies}
examples:
  - {cwe: 321, code: "require('jsonwebtoken').sign({ id: 1 }, 'open sesame')"}
  - {code: "require('jsonwebtoken').sign({ id: 1 }, process.env.KEY)"}
  - {cwe: 347, code: "require('jsonwebtoken').decode(req.headers.authorization)"}
  - {cwe: 916, code: "crypto.createHash('sha256').update(req.body.password).digest('hex')"}
  - {cwe: 327, code: "crypto.createCipheriv('aes-128-ecb', key, null)"}
