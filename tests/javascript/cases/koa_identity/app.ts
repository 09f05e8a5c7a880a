import Router from '@koa/router'
import jwt from 'jsonwebtoken'
import mongoose from 'mongoose'

const User = mongoose.model('User', new mongoose.Schema({ role: String, email: String }))
const Recipe = mongoose.model('Recipe', new mongoose.Schema({ owner: String, title: String }))
const router = new Router()

async function signedIn(ctx, next) {
  const user = await User.findById(jwt.verify(ctx.get('x-proof'), process.env.KEY).sub)
  if (!user) ctx.throw(401)
  ctx.state.user = user
  await next()
}

async function chef(ctx, next) {
  if (ctx.state.user.role !== 'admin') ctx.throw(403)
  await next()
}

function letters(count) {
  let text = ''
  while (text.length < count) text += 'abcdef'[Math.floor(Math.random() * 6)] // flaw: 330
  return text
}

router.get('/recipes', signedIn, async (ctx) => {
  ctx.body = await Recipe.find({ owner: ctx.state.user.id })
})
router.delete('/recipes/:id', signedIn, async (ctx) => {
  await Recipe.findByIdAndDelete(ctx.params.id) // flaw: 639
})
router.delete('/admin/recipes/:id', signedIn, chef, async (ctx) => {
  await Recipe.findByIdAndDelete(ctx.params.id)
})
router.post('/forgot', async (ctx) => {
  const token = letters(24)
  await post(`https://${ctx.get('host')}/reset?token=${token}`) // flaw: 640
  await post(`${process.env.SITE}/reset?token=${token}&from=${ctx.get('host')}`)
})
router.get('/menu', async (ctx) => {
  ctx.body = await Recipe.find({ published: true }).sort('title')
})
router.get('/menu/:id', async (ctx) => {
  ctx.body = await Recipe.findOne({ _id: ctx.params.id, published: true })
})
router.get('/recipes/:id', signedIn, async (ctx) => {
  ctx.body = await Recipe.findById(ctx.params.id) // flaw: 639
})
