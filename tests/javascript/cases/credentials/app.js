const cookieParser = require('cookie-parser')

const jwtSecret = Buffer.from('r7Kd02mQx9Lw4bVz') // flaw: 798
const greeting = Buffer.from('Welcome-to-the-shop')
app.use(cookieParser('u3Np81sTc5Ye6hJf')) // flaw: 321
app.use(cookieParser(process.env.COOKIE_KEY))
app.get('/stock', (req, res) => {
  if ('g5Wq73zAe0Rt9kXm' !== req.headers['x-api-key']) return res.sendStatus(401) // flaw: 798
  if ('json' !== req.headers['x-format']) return res.sendStatus(406)
})

const PARCEL_KEY = 'pz4k81m0x7c2v9b5n3q6w8e1r4t7' // flaw: 798
const SORT_KEY = 'created_at_then_by_name_or_id'
app.post('/login', (req, res) => {
  req.log.warn({ password: req.body.password }) // flaw: 532
})
const authToken = Buffer.from(name + ':' + word).toString('base64')
const masked = { username: 'a', password: 'XXXXX' }
