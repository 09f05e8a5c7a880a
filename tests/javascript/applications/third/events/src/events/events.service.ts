import { Injectable } from '@nestjs/common';
import { InjectModel } from '@nestjs/mongoose';
import axios from 'axios';
import { execSync } from 'child_process';
import { Model } from 'mongoose';
import { Event } from '../models';

@Injectable()
export class EventsService {
  constructor(@InjectModel('Event') private events: Model<Event>) {}

  create(ownerId: string, title: string) {
    const doorCode = Math.random().toString(36).slice(2, 12); // flaw: 338
    return this.events.create({ ownerId, title, doorCode });
  }

  find(id: string) {
    return this.events.findById(id).select('title').orFail();
  }

  async search(term: string) {
    const pattern = new RegExp(term, 'i'); // flaw: 1333
    return (await this.events.find().select('title')).filter((event) => pattern.test(event.title));
  }

  startingWith(prefix: string) {
    const escaped = prefix.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
    return this.events.find({ title: new RegExp(`^${escaped}`) }).select('title').limit(10);
  }

  async admit(id: string, doorCode: string) {
    return Boolean(await this.events.findOne({ _id: id, doorCode })); // flaw: 943
  }

  rename(id: string, title: string) {
    return this.events.updateOne({ _id: id }, { title });
  }

  remove(id: string, ownerId: string) {
    return this.events.deleteOne({ _id: id, ownerId });
  }

  async readCalendar(url: string) {
    const { data } = await axios.get(url, { responseType: 'text', timeout: 5000 }); // flaw: 918
    return data.split('\n');
  }

  badge(name: string) {
    return execSync(`convert -size 400x120 label:'${name}' png:-`); // flaw: 78
  }
}
