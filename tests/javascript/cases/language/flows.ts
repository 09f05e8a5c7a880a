import { exec } from 'node:child_process'
import { EventEmitter } from 'node:events'
import { promisify } from 'node:util'

const run = promisify(exec)

class Job {
  #name: string
  constructor(name: string, private readonly flags = '-l') { this.#name = name }
  get line() { return `ls ${this.flags} ${this.#name}` }
}
class Base { start(text: string) { exec(text) } } // flaw: 78
class Derived extends Base { start(text: string) { super.start(text) } }

function Old(this: any, text: string) { this.text = text }
Old.prototype.go = function () { exec(this.text) } // flaw: 78

export function closures(req, res) {
  let kept = 'date'
  const keep = (value) => { kept = value }
  exec(kept)
  keep(req.query.a)
  exec(kept) // flaw: 78
}

export function blocks(req, res) {
  const name = 'date'
  { const name = req.query.a; exec(name) } // flaw: 78
  exec(name)
}

export function patterns(req, res) {
  const { a: { b = 'x' } = {}, ...rest } = req.body
  exec(b) // flaw: 78
  exec(rest.c) // flaw: 78
  const [first, , third] = ['date', 1, req.query.c]
  exec(first)
  exec(third) // flaw: 78
  const merged = { ...req.body, fixed: 'date' }
  exec(merged.fixed)
  exec(merged?.other ?? 'date') // flaw: 78
}

export function objects(req, res) {
  new Derived().start(req.query.a)
  new Old(req.query.b).go()
  exec(new Job('notes').line)
  exec(new Job('notes', undefined).line)
}

export async function promises(req, res) {
  await run(await Promise.resolve(req.query.a)) // flaw: 78
  new Promise((resolve) => setTimeout(() => resolve(req.query.b), 1)).then((b) => exec(b)) // flaw: 78
  const [c, d] = await Promise.all([req.query.c, 'date'])
  exec(d)
  exec(c) // flaw: 78
}

export function emitters(req, res) {
  const bus = new EventEmitter()
  bus.on('job', (text) => exec(text)) // flaw: 78
  bus.emit('job', req.query.a)
}

export function types(req, res) {
  const count: number = req.query.count as number
  exec(`head -${count}`) // flaw: 78
  if (typeof req.body.n === 'number') exec(`head -${req.body.n}`)
  exec(`head -${+req.query.m}`)
}

export function choices(req, res) {
  switch (req.query.kind) {
    case 'date':
    case 'uptime':
      exec(req.query.kind)
      break
    default:
      exec(req.query.kind) // flaw: 78
  }
  const table = { short: 'date', long: 'uptime' }
  exec(table[req.query.which])
  if (['a', 'b'].indexOf(req.query.mode) !== -1) exec(`show ${req.query.mode}`)
}

export function defaults(req, res) {
  if (!req.query.program) req.query.program = 'date'
  exec(req.query.program) // flaw: 78
}

export function arrays(req, res) {
  const words = ['ls']
  for (const each of req.body.names) words.push(each)
  exec(words.join(' ')) // flaw: 78
  exec('kill ' + req.body.ids.map(Number).join(' '))
  exec('ls ' + req.body.files.filter((each) => /^\w+$/.test(each)).join(' '))
  exec(`ls '${req.body.file.replace(/'/g, "'\\''")}'`)
  if (/^\w+$/m.test(req.body.line)) exec(`ls ${req.body.line}`) // flaw: 78
}
