import { IsIn, IsInt, IsOptional, IsString, MaxLength, Min } from 'class-validator';

export class CreateInvoiceDto {
  @IsString() @MaxLength(120) customer: string;
  @IsInt() @Min(1) totalCents: number;
  @IsOptional() @IsString() @MaxLength(2000) memo?: string;
}

export class ListInvoicesDto {
  @IsOptional() @IsString() customer?: string;
  @IsOptional() @IsString() status?: string;
  @IsIn(['issuedAt', 'totalCents', 'customer']) sort: string = 'issuedAt';
}

export class ReminderDto {
  @IsString() @MaxLength(2000) template: string;
}

export class DiscountDto {
  @IsString() @MaxLength(300) formula: string;
}
