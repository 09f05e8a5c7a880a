packages: [Crypto, Cryptodome, cryptography, OpenSSL, jwt, jose, bcrypt, passlib, argon2, itsdangerous, rsa]
cues: [random.]
sources:
  - match: ["{random,random.Random(),numpy.random}.{random,randint,randrange,randbytes,getrandbits,uniform,gauss,normalvariate}()", "uuid.uuid1()"]
    label: random
  # Choosing among characters makes a text. Choosing among other things makes nothing new.
  - {match: "{random,random.Random()}.{choice,choices,sample}()", label: random, when: {"0": "['~].*|string\\..*|\\['.'.*"}}
  - {match: ["time.{time,time_ns}()", "datetime.datetime.{now,utcnow}().timestamp()"], label: random, safe: [derived]}
  - {match: "hashlib.{md5,sha1}()", label: random, safe: [derived], unless: {"0": ".*(urandom|secrets|uuid4).*"}}
  - {match: ["{jwt,jose.jwt}.decode()", "itsdangerous.*.loads()"], label: identity}
  - {match: "hmac.{new().hexdigest,new().digest,digest}()", label: signature}
sinks:
  - {match: &digests ["hashlib.{md5,sha1,sha224,sha256,sha384,sha512,sha3_256,sha3_512,blake2b,blake2s}{,().update}", hashlib.new().update], kind: digest, mentions: "\\A(?!(?s:.*)[\"']https://)"}
  # Another service's protocol may ask for just this digest.
  - {match: *digests, kind: digest, mentions: "[\"']https://", marks: [assumed]}
  - {match: hashlib.new, kind: digest, argument: 1|data}
misuses:
  - {match: ["hashlib.{md4,md5,sha1}", "*{MD2,MD4,MD5,SHA,SHA1}.new", "*hashes.{MD5,SHA1}"], weakness: weak-hash, if_it_matters: true}
  - {match: hashlib.new, weakness: weak-hash, if_it_matters: true, when: {0|name: "(?i)'(md[45]|sha1?)'"}}
  - {match: "random.choice{,s}", weakness: random-text, when: {"0": "string\\.(ascii_\\w+|digits|hexdigits)|'.*(abcdefgh|ABCDEFGH).*23456789.*"}}
  - {match: ["*{DES,DES3,ARC2,ARC4,Blowfish,CAST,XOR}.new", "*algorithms.{TripleDES,ARC4,Blowfish,IDEA,CAST5}", "*modes.ECB"], weakness: weak-cipher}
  - {match: "*.new", weakness: weak-cipher, when: {1|mode: ".*MODE_ECB"}}
  - {match: ["*.{SSLContext,Context,wrap_socket}", "urllib3.*"], weakness: weak-cipher, when: {ssl_version|protocol|method|0: '.*\.(PROTOCOL_)?(SSLv2|SSLv3|TLSv1|TLSv1_1)(_METHOD)?'}}
  - {match: "*.generate_private_key", weakness: short-key, when: {key_size|1: &short '\d{1,3}|1\d{3}'}}
  - {match: ["*{RSA,DSA}.generate", rsa.newkeys], weakness: short-key, when: {0|bits: *short}}
  - {match: "*{AES,DES,DES3,Blowfish}.new", weakness: fixed-iv, when: {2|iv|IV|nonce: &written "'.+'"}}
  - {match: "*modes.{CBC,CFB,OFB,CTR,GCM}", weakness: fixed-iv, when: {"0": *written}}
  - {match: "hashlib.pbkdf2_hmac", weakness: fixed-salt, when: {2|salt: *written}}
  - {match: ["hashlib.scrypt", "*.{PBKDF2HMAC,Scrypt}"], weakness: fixed-salt, when: {salt: *written}}
  - {match: ["*AES.new", "*algorithms.AES", "*Fernet", hmac.new], weakness: hard-coded-key, when: {0|key: *written}}
  - {match: "{jwt,jose.jwt}.{encode,decode}", weakness: hard-coded-key, when: {1|key: *written}}
  - {match: ["*.secret_key=", "setting.{SECRET_KEY,JWT_SECRET_KEY}", "itsdangerous.*Serializer"], weakness: hard-coded-key, when: {"0": *written}}
  - {match: ["*.{add_middleware,SessionMiddleware,Middleware,Application}"], weakness: hard-coded-key, when: {secret_key|cookie_secret: *written}}
  - {match: [ssl._create_unverified_context], weakness: certificate-unchecked}
  - {match: ["*.verify_mode=", "*.set_verify"], weakness: certificate-unchecked, when: {"0": '.*(CERT|VERIFY)_NONE'}}
  - {match: [ssl.wrap_socket, "urllib3.*"], weakness: certificate-unchecked, when: {cert_reqs: ".*CERT_NONE'?"}}
  # Turning all verification off takes both settings, and is one flaw.
  - {match: "*.check_hostname=", weakness: hostname-unchecked, mentions: '(?s)\A(?!.*CERT_NONE)', when: {"0": "False"}}
  - {match: "*jwt.decode", weakness: signature-unchecked, when: {verify: "False"}}
  - {match: "*jwt.decode", weakness: signature-unchecked, when: {options: ".*'verify_signature': False.*"}}
  - {match: "*jwt.decode", weakness: signature-unchecked, when: {algorithms: "(?i).*'none'.*"}}
  - {match: "*jwt.decode", weakness: expiry-unchecked, when: {options: ".*'verify_exp': False.*"}, unless: {options: ".*'verify_signature': False.*"}}
  - {match: "*jwt.{get_unverified_claims,process_jwt}", weakness: signature-unchecked}
  - {match: ["*.{generate_password_hash,make_password,set_password}", bcrypt.hashpw], weakness: hard-coded-password, when: {"0": "'\\S{3,}'"}}
  - {match: "smtplib.SMTP().login", weakness: cleartext-mail-login, unless: {receiver: '.*\+tls.*'}}
  - {match: "{smtplib,ftplib,imaplib}.*.login", weakness: hard-coded-password, when: {"1": "'.+'"}}
sanitisers:
  - {match: "*.{hexdigest,digest}", kinds: [number]}
propagators:
  - {match: "*.starttls", passes: into_receiver, marks: tls}
  - {match: ["{jwt,jose.jwt}.{encode,decode}", "hmac.*", "bcrypt.*", "passlib.*", "argon2.*", "*.{generate,check}_password_hash", "itsdangerous.*.{loads,dumps}"], passes: nothing}
validators:
  - {match: "*.construct_event", kinds: [], raises: true}
roles:
  - {match: ["{hmac,secrets}.compare_digest", "*.{construct_event,constant_time_compare}"], role: signed}
  - {match: ["{jwt,jose.jwt}.decode"], role: login}
  - match: ["itsdangerous.*.{loads,unsign}", "bcrypt.checkpw", "{passlib,argon2,pyotp}.*.verify", "*.{check_password,check_password_hash,authenticate,check_token}", "django.core.signing.loads"]
    role: verifies
examples:
  - {cwe: 208, code: "import hmac\nhmac.new(key, body, 'sha256').hexdigest() == request.headers['X-Signature']"}
  - {cwe: 327, code: "from Crypto.Cipher import AES\nAES.new(key, AES.MODE_ECB)"}
  - {code: "import os\nfrom Crypto.Cipher import AES\nAES.new(key, AES.MODE_CBC, os.urandom(16))"}
  - {cwe: 1204, code: "from Crypto.Cipher import AES\nAES.new(key, AES.MODE_CBC, b'0123456789abcdef')"}
  - {cwe: 326, code: "from Crypto.PublicKey import RSA\nRSA.generate(1024)"}
  - {code: "from Crypto.PublicKey import RSA\nRSA.generate(3072)"}
  - {cwe: 916, code: "import hashlib\ndef store(password):\n    return hashlib.sha256(password.encode()).hexdigest()"}
  - {cwe: 760, code: "import hashlib\nhashlib.pbkdf2_hmac('sha256', secret, b'pepper', 600000)"}
  - {cwe: 330, code: "import random\ntoken = random.getrandbits(128)"}
  - {cwe: 330, code: "import hashlib, time\ntoken = hashlib.sha256(str(time.time()).encode()).hexdigest()"}
  - {code: "import time\ntoken_expiry = time.time() + 60"}
  - {cwe: 330, code: "import random, string\nrandom.choices(string.ascii_lowercase + string.digits, k=8)"}
  - {cwe: 613, code: "import jwt\njwt.decode(token, key, options={'verify_exp': False})"}
  - {code: "import random\nroll = random.randint(1, 6)"}
  - {cwe: 347, code: "import jwt\njwt.decode(token, options={'verify_signature': False})"}
  - {cwe: 321, code: "import jwt\njwt.encode(claims, '4f1c9b7e22d0')"}
  - {cwe: 319, code: "import smtplib\nserver = smtplib.SMTP(host)\nserver.login(user, secret)"}
  - {code: "import smtplib\nserver = smtplib.SMTP(host)\nserver.starttls()\nserver.login(user, secret)"}
