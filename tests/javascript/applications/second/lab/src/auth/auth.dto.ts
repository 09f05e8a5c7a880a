import { IsEmail, IsString, Length } from 'class-validator';

export class EmailDto {
  @IsEmail() email: string;
}

export class LoginDto extends EmailDto {
  @IsString() @Length(12, 72) password: string;
}

export class RegisterDto extends LoginDto {
  @IsString() @Length(1, 80) name: string;
}

export class ResetDto extends LoginDto {
  @IsString() @Length(64, 64) token: string;
}
