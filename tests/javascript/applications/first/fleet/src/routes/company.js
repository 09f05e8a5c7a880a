import { Company, User } from '../models.js';
import { allow } from '../plugins/auth.js';
import { found, strings } from '../lib/http.js';
import { merge, setPath } from '../lib/objects.js';
import { randomKey } from '../lib/tokens.js';
import { fuelPrices, notify } from '../services/integrations.js';

const manager = allow('manager');

async function changeSettings(user, change) {
  const company = found(await Company.findById(user.company));
  change(company.settings);
  company.markModified('settings');
  await company.save();
  return company.settings;
}

export default async function companyRoutes(app) {
  app.patch('/me', async (request) => {
    Object.assign(request.user, request.body); // flaw: 915
    await request.user.save();
    return { name: request.user.name, phone: request.user.phone };
  });

  app.get('/staff', { preHandler: manager }, async ({ user }) => User.find({ company: user.company }));

  app.post('/staff', { preHandler: manager, schema: { body: strings('email', 'name') } }, async ({ body, user }) => {
    const inviteCode = randomKey();
    await User.create({ email: body.email, name: body.name, company: user.company, inviteCode });
    return { inviteCode };
  });

  app.put('/staff/:id/role', { schema: { body: strings('role') } }, async ({ body, params, user }) => { // flaw: 862
    const colleague = found(await User.findOne({ _id: params.id, company: user.company }));
    colleague.role = body.role;
    return colleague.save();
  });

  app.delete('/staff/:id', { preHandler: manager }, async ({ params, user }, reply) => {
    await User.deleteOne({ _id: params.id, company: user.company });
    return reply.code(204).send();
  });

  app.patch('/settings', { preHandler: manager }, async ({ body, user }) => {
    return changeSettings(user, (settings) => merge(settings, body));
  });

  app.put('/settings/:key', { preHandler: manager }, async ({ body, params, user }) => {
    return changeSettings(user, (settings) => setPath(settings, params.key, body.value));
  });

  app.put('/webhook', { preHandler: manager, schema: { body: strings('url') } }, async ({ body, user }, reply) => {
    await Company.updateOne({ _id: user.company }, { $set: { webhookUrl: body.url } });
    return reply.code(204).send();
  });

  app.post('/webhook/test', { preHandler: manager }, async ({ user }) => {
    return notify(found(await Company.findById(user.company)), { type: 'ping', at: new Date() });
  });

  app.get('/fuel-prices', { schema: { querystring: strings('feed') } }, async ({ query }) => {
    return { prices: await fuelPrices(query.feed) };
  });
}
