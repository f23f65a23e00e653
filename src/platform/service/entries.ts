import {
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { unlessAbsent } from '../files.ts';

export type FileEntry = { path: string; text: string; mode: number };
/** A file or a symbolic link that set-up writes. */
export type Entry = FileEntry | { path: string; target: string };

/** Fills a template's `{{name}}` marks in one pass, so that a value is never taken for a mark. */
export const fill = (template: string, values: Record<string, string>): string =>
  readFileSync(template, 'utf8').replace(/\{\{(\w+)\}\}/g, (mark, name: string) => values[name] ?? mark);

/** Replaces what is there in one step, so that a crash leaves the old entry or the new. */
export function writeEntry(entry: Entry): void {
  const draft = `${entry.path}.new`;
  mkdirSync(dirname(entry.path), { recursive: true, mode: 0o700 });
  rmSync(draft, { force: true });
  if ('target' in entry) symlinkSync(entry.target, draft);
  else writeFileSync(draft, entry.text, { mode: entry.mode, flush: true });
  renameSync(draft, entry.path);
}

/** A link counts even if its target has gone. */
export const isPresent = (path: string): boolean => unlessAbsent(() => lstatSync(path)) !== null;

export const textOf = (path: string): string => unlessAbsent(() => readFileSync(path, 'utf8')) ?? '';

export function isSameFile(one: string, other: string): boolean {
  const [first, second] = [one, other].map((path) => (path ? unlessAbsent(() => realpathSync(path)) : null));
  return first !== null && first === second;
}
