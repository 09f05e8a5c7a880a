// Runs the tests' functions on the tests' inputs, with the real packages. It reads and writes JSON.
import "reflect-metadata";
import fs from "node:fs";
import { createRequire } from "node:module";
import { Readable } from "node:stream";
import vm from "node:vm";

const load = createRequire(import.meta.url);
const ONLY_IMPORTED = ["escape-string-regexp", "is-path-inside", "nanoid"];
const imported = new Map();
for (const name of ONLY_IMPORTED) {
  const module = await import(name);
  imported.set(name, module.default ?? module);
}
const require = (name) => imported.get(name) ?? load(name);
Error.stackTraceLimit = 0; // most inputs are refused, and a trace is slow to make

function window() {
  return new (require("jsdom").JSDOM)("").window;
}

/** The body that passes NestJS's pipe, for a class whose field `a` has these decorators. */
function nest(decorators, options) {
  class Body {}
  for (const decorate of decorators) decorate(Body.prototype, "a");
  const pipe = new (require("@nestjs/common").ValidationPipe)(options);
  return (body) => pipe.transform(body, { type: "body", metatype: Body });
}

/** The field `a` of a body in which the chain finds no error. */
function express(chain) {
  return async (a) => {
    const request = { body: { a } };
    if ((await chain.run(request)).isEmpty()) return request.body.a;
  };
}

/** The same for a rule, compiled with Fastify's compiler and its defaults. */
function fastify(rule) {
  const compile = require("@fastify/ajv-compiler")()({}, { customOptions: { logger: false } });
  const passes = compile({ schema: { type: "object", properties: { a: rule } } });
  return (a) => {
    const body = { a };
    if (passes(body)) return body.a;
  };
}

/** What Multer makes of an upload with this name. */
function upload(name, options) {
  const encoded = Buffer.from(name).toString("hex").replace(/../g, "%$&");
  const head = `Content-Disposition: form-data; name="a"; filename*=utf-8''${encoded}`;
  const body = Buffer.from(`--edge\r\n${head}\r\n\r\ntext\r\n--edge--\r\n`);
  const request = Readable.from([body]);
  request.headers = {
    "content-type": "multipart/form-data; boundary=edge",
    "content-length": body.length,
  };
  const receive = require("multer")(options).single("a");
  return new Promise((resolve) => receive(request, {}, () => resolve(request.file)));
}

/** Tokens that claim to be about `subject`. Only the last, about "owner", has the key's mark. */
function tokens(subject, key) {
  const part = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const { sign } = require("jsonwebtoken");
  const genuine = sign({ sub: "owner" }, key);
  const [head, , signature] = genuine.split(".");
  const claims = part({ sub: subject });
  const forged = [`${head}.${claims}.${signature}`, `${part({ alg: "none" })}.${claims}.`];
  return [...forged, `${head}.${claims}.`, sign({ sub: subject }, "another key"), genuine];
}

/** The first of them that `verify` accepts. */
async function firstAccepted(candidates, verify) {
  for (const each of candidates) {
    try {
      return await verify(each);
    } catch {
      continue;
    }
  }
}

/** Whether the code is an expression whose value is that of `value`. */
const sandbox = vm.createContext();
function denotes(code, value) {
  try {
    const found = vm.runInContext(`[${code}]`, sandbox, { timeout: 1000 });
    return JSON.stringify(found) === JSON.stringify([value]);
  } catch {
    return false;
  }
}

/** Whether the pattern matches this text, and no more or less. */
function matchesOnly(pattern, text) {
  try {
    const whole = new RegExp(`^${pattern}$`);
    return whole.test(text) && ![`${text}x`, `x${text}`, `~${text.slice(1)}`].some((t) => whole.test(t));
  } catch {
    return false;
  }
}

const HELPERS = { require, window, nest, express, fastify, upload, tokens, firstAccepted };
const JUDGES = { "code literal": denotes, "script literal": denotes, regex: matchesOnly };

function shown(value) {
  const type = Array.isArray(value) ? "array" : value instanceof Date ? "date" : typeof value;
  const isPlain = type === "object" && Object.getPrototypeOf(value) === Object.prototype;
  const isNested = type === "array" && value.some((each) => each && typeof each === "object");
  return { type, text: isPlain || isNested ? JSON.stringify(value) : String(value) };
}

async function outcomes({ code, inputs, claims, mutates }, pools, mutants) {
  const apply = new Function(...Object.keys(HELPERS), `return ${code}`)(...Object.values(HELPERS));
  const found = new Map();
  const queue = [...pools[inputs]];
  let error = "";
  for (const [at, input] of queue.entries()) {
    let value;
    try {
      value = await apply(structuredClone(input));
    } catch (refusal) {
      error = String(refusal);
    }
    if (value === undefined || value === null) continue;
    if (mutates && at < pools[inputs].length && mutants.has(input)) {
      queue.push(...mutants.get(input));
    }
    const holds = claims.filter((claim) => JUDGES[claim]?.(value, input));
    const outcome = { ...shown(value), holds };
    found.set(JSON.stringify(outcome), outcome);
  }
  return { outcomes: [...found.values()], error };
}

const { cases, pools, mutants } = JSON.parse(fs.readFileSync(0, "utf8"));
const near = new Map(Object.entries(mutants));
const results = [];
for (const each of cases) {
  const failed = (error) => ({ outcomes: [], error: String(error) });
  results.push(await outcomes(each, pools, near).catch(failed));
}
process.stdout.write(JSON.stringify(results));
