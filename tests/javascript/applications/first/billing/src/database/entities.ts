import { Column, CreateDateColumn, Entity, PrimaryGeneratedColumn } from 'typeorm';

export type Role = 'merchant' | 'finance' | 'admin';

@Entity('accounts')
export class Account {
  @PrimaryGeneratedColumn('uuid') id: string;
  @Column({ unique: true }) email: string;
  @Column({ select: false }) passwordHash: string;
  @Column() company: string;
  @Column({ type: 'text', default: 'merchant' }) role: Role;
  @Column({ default: 0 }) creditCents: number;
  @Column({ nullable: true, select: false }) bankDetails: string;
}

@Entity('invoices')
export class Invoice {
  @PrimaryGeneratedColumn('uuid') id: string;
  @Column('uuid') accountId: string;
  @Column() customer: string;
  @Column() totalCents: number;
  @Column({ default: '' }) memo: string;
  @Column({ default: 'open' }) status: string;
  @CreateDateColumn() issuedAt: Date;
}
