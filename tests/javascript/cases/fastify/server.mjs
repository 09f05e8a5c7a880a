import Fastify from 'fastify'
import knex from 'knex'
import { Sequelize } from 'sequelize'
import { exec } from 'node:child_process'

const db = knex({})
const Car = new Sequelize().define('Car', { ownerId: 1, name: 1 })
const app = Fastify()
app.decorate('authenticate', async (request, reply) => { await request.jwtVerify() })

app.register(async (cars) => {
  cars.addHook('onRequest', app.authenticate)
  cars.get('/:id', async (request) => Car.findOne({ where: { id: request.params.id, ownerId: request.user.id } }))
  cars.delete('/:id', async (request) => Car.destroy({ where: { id: request.params.id } })) // flaw: 639
  cars.post('/trips', (request) => db('trips').insert({ user_id: request.user.id, goal: request.body.goal }))
  cars.put('/trips/:id', (request) => db('trips').where('id', request.params.id).update({ goal: 'x' })) // flaw: 639
  cars.delete('/trips/:id', (request) => db('trips').where({ id: request.params.id, user_id: request.user.id }).del())
}, { prefix: '/cars' })

app.route({ method: 'GET', url: '/ping', preHandler: [app.authenticate], handler: (request) => exec(`ping ${request.query.host}`) }) // flaw: 78
app.get('/wait', { onRequest: app.authenticate, schema: { querystring: { properties: { s: { type: 'integer' } } } } }, (request) => exec(`sleep ${request.query.s}`))
