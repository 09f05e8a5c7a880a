import { Schema } from 'mongoose';

export interface User { email: string; name: string; hash: string; role: string }
export interface Event { title: string; ownerId: string; doorCode: string }

const user = new Schema<User>({
  email: { type: String, unique: true },
  name: String,
  hash: { type: String, select: false },
  role: { type: String, default: 'member' },
});
const event = new Schema<Event>({ title: String, ownerId: String, doorCode: { type: String, select: false } });

export const models = [{ name: 'User', schema: user }, { name: 'Event', schema: event }];
