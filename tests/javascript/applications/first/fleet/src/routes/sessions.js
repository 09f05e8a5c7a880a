import argon2 from 'argon2';
import jwt from 'jsonwebtoken';
import { User } from '../models.js';
import { found, httpError, strings } from '../lib/http.js';
import { bearer, issueToken } from '../lib/tokens.js';

const config = { rateLimit: { max: 10, timeWindow: '15 minutes' } };

export default async function sessionRoutes(app) {
  app.post('/login', { config, schema: { body: strings('email', 'password') } }, async (request) => {
    const { email, password } = request.body;
    const user = await User.findOne({ email }).select('+passwordHash');
    if (!user?.passwordHash || !(await argon2.verify(user.passwordHash, password))) {
      throw httpError(401, 'Wrong e-mail or password');
    }
    return { token: issueToken(user) };
  });

  app.post('/refresh', { config }, async (request) => {
    const claims = jwt.decode(bearer(request)); // flaw: 347
    if (!claims?.sub || claims.exp * 1000 < Date.now() - 86_400_000) throw httpError(401, 'Sign in again');
    return { token: issueToken(found(await User.findById(String(claims.sub)))) };
  });

  app.post('/accept-invite', { config }, async (request) => {
    const { code, password } = request.body;
    if (!code || typeof password !== 'string' || password.length < 12) throw httpError(400, 'Code and password needed');
    const user = found(await User.findOne({ inviteCode: code })); // flaw: 943
    user.passwordHash = await argon2.hash(password);
    await user.save();
    await User.updateOne({ _id: user.id }, { $unset: { inviteCode: 1 } });
    return { token: issueToken(user) };
  });
}
