import { User } from '../models.js';
import { httpError } from '../lib/http.js';
import { bearer, readToken } from '../lib/tokens.js';

export async function authenticate(request) {
  let claims;
  try {
    claims = readToken(bearer(request));
  } catch {
    throw httpError(401, 'Sign in first');
  }
  request.user = await User.findById(claims.sub);
  if (!request.user) throw httpError(401, 'Sign in first');
}

export function allow(...roles) {
  return async (request) => {
    if (!roles.includes(request.user.role)) throw httpError(403, 'Not allowed');
  };
}
