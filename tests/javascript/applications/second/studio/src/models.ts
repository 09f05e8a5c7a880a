import { Schema, model } from 'mongoose';

const ref = (name: string) => ({ type: Schema.Types.ObjectId, ref: name, required: true });

export const User = model('User', new Schema({
  email: { type: String, required: true, unique: true },
  displayName: { type: String, required: true },
  passwordHash: { type: String, required: true, select: false },
  role: { type: String, enum: ['artist', 'admin'], default: 'artist' },
  plan: { type: String, enum: ['free', 'pro'], default: 'free' },
}));

export const Project = model('Project', new Schema({
  owner: ref('User'),
  title: { type: String, required: true },
  notes: { type: String, default: '' },
  bpm: { type: Number, default: 120 },
  listed: { type: Boolean, default: false },
}, { timestamps: true }));

export const Share = model('Share', new Schema({
  project: ref('Project'),
  code: { type: String, required: true, unique: true },
  expiresAt: { type: Date, required: true },
}));

export const Comment = model('Comment', new Schema({
  project: ref('Project'),
  author: ref('User'),
  second: Number,
  text: String,
}, { timestamps: true }));
