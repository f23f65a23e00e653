import { resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { Point } from '../../protocol/requests.ts';

export const folderFrom = (given = '.'): string => resolve(given);

export function parseSize(text: string): { cols: number; rows: number } {
  const [cols = 0, rows = 0] = /^(\d+)x(\d+)$/i.exec(text)?.slice(1).map(Number) ?? [];
  if (cols < 2 || rows < 1 || cols > 1000 || rows > 1000) {
    throw new InvalidArgumentError('Expected COLUMNSxROWS, from 2x1 to 1000x1000');
  }
  return { cols, rows };
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function parsePoint(text: string): Point {
  if (/^\d{1,11}$/.test(text)) return { seq: Number(text) };
  const [, count, unit = ''] = /^(\d+)([smhd])$/.exec(text) ?? [];
  if (count) return { time: Date.now() - Number(count) * (UNIT_MS[unit] ?? 0) };
  const clock = /^\d\d?:\d\d(:\d\d)?$/.test(text) && `${new Date().toDateString()} ${text}`;
  // A date alone would be read as UTC.
  const date = /^\d{4}-\d\d-\d\d/.test(text) && (text.length === 10 ? `${text}T00:00` : text);
  const time = Date.parse(clock || date || '');
  if (Number.isNaN(time))
    throw new InvalidArgumentError('Expected a sequence number, or a time like 10m, 14:30 or 2027-01-03T14:30');
  return { time };
}
