import mongoose from 'mongoose';

const { Schema, model } = mongoose;
const ref = (name) => ({ type: Schema.Types.ObjectId, ref: name, required: true, index: true });

export const Company = model('Company', new Schema({
  name: String,
  webhookUrl: String,
  settings: { type: Schema.Types.Mixed, default: () => ({ units: 'km', alerts: { speedLimit: 110 } }) },
}));

export const User = model('User', new Schema({
  company: ref('Company'),
  email: { type: String, required: true, unique: true },
  name: String,
  phone: String,
  role: { type: String, enum: ['driver', 'dispatcher', 'manager'], default: 'driver' },
  passwordHash: { type: String, select: false },
  inviteCode: { type: String, select: false },
}));

export const Vehicle = model('Vehicle', new Schema({
  company: ref('Company'),
  plate: { type: String, required: true, maxlength: 16 },
  label: { type: String, maxlength: 80 },
  odometer: Number,
  position: { lat: Number, lon: Number, at: Date },
  deviceKeyHash: { type: String, select: false },
}));

export const Trip = model('Trip', new Schema({
  company: ref('Company'),
  vehicle: ref('Vehicle'),
  driver: ref('User'),
  destination: String,
  notes: String,
  distance: Number,
  fuel: Number,
}, { timestamps: true }));
