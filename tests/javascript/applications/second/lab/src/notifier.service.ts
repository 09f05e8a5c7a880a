import { HttpService } from '@nestjs/axios';
import { Injectable } from '@nestjs/common';
import { ConfigService } from '@nestjs/config';
import { firstValueFrom } from 'rxjs';

@Injectable()
export class NotifierService {
  constructor(private readonly http: HttpService, private readonly config: ConfigService) {}

  async mail(to: string, template: string, values: Record<string, string>) {
    const headers = { authorization: `Bearer ${this.config.getOrThrow('MAIL_TOKEN')}` };
    const endpoint = `${this.config.getOrThrow('MAIL_URL')}/messages`;
    await firstValueFrom(this.http.post(endpoint, { to, template, values }, { headers }));
  }

  async deliver(url: string, event: string) {
    const response = await firstValueFrom(this.http.post(url, { event })); // flaw: 918
    return { status: response.status, body: response.data };
  }
}
