import { BadRequestException, Injectable, PipeTransform } from '@nestjs/common';

@Injectable()
export class SlugPipe implements PipeTransform<string, string> {
  transform(value: string) {
    if (!/^[a-z0-9-]{1,40}$/.test(value)) throw new BadRequestException('Expected letters, digits and dashes');
    return value;
  }
}
