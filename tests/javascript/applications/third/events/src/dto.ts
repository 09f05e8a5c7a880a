import { IsEmail, IsMongoId, IsString, IsUrl, Length } from 'class-validator';

export class CredentialsDto {
  @IsEmail() email: string;
  @IsString() @Length(12, 72) password: string;
}

export class EventDto {
  @IsString() @Length(1, 200) title: string;
}

export class ImportDto {
  @IsUrl({ require_tld: false }) url: string;
}

export class IdDto {
  @IsMongoId() id: string;
}
