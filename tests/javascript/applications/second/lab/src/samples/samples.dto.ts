import { IsIn, IsNumber, IsOptional, IsString, Length, Matches } from 'class-validator';

export class SampleDto {
  @IsString() @Length(1, 80) label: string;
  @IsString() @Length(1, 120) site: string;
}

export class SearchDto {
  @IsOptional() @IsString() site?: string;
  @IsOptional() @IsIn(['received', 'testing', 'complete']) status?: string;
  @IsIn(['label', 'site', 'createdAt']) sort: string = 'createdAt';
}

export class ResultDto {
  @Matches(/^[A-Za-z0-9 -]{1,40}$/) analyte: string;
  @IsNumber() value: number;
  @IsIn(['mg/L', 'ug/L', 'pH']) unit: string;
}
