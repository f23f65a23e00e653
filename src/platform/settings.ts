import { readFileSync } from 'node:fs';
import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import { codeOf, messageOf } from './files.ts';

const expected = (what: string) => ({ error: `expected ${what}` });
const flag = (initial: boolean) => z.boolean(expected('true or false')).default(initial);
const whole = (min: number, max: number) =>
  z
    .int(expected(`a whole number from ${min} to ${max}`))
    .min(min)
    .max(max);
const words = z.array(z.string(expected('a string')).min(1), expected('a list of strings'));
const table = <S extends z.ZodRawShape>(shape: S) => z.strictObject(shape, expected('a table'));
const price = z.number(expected('US dollars for a million tokens, 0 or more')).min(0).optional();

const flags = z.array(z.string(expected('a flag')).regex(/^-\S+$/), expected('a list of flags')).default([]);
const variables = z
  .array(z.string(expected("a variable's name")).regex(/^[A-Za-z_]\w*$/), expected('a list of names'))
  .default([]);
const Declaration = table({
  enabled: flag(true),
  program: z
    .string(expected("a program's name, without its folder"))
    .regex(/^[^/\s]+$/)
    .optional(),
  resume: words.refine((list) => list.join().includes('{id}'), expected('arguments, with {id} in one')).optional(),
  keep_flags: flags,
  keep_options: flags,
  keep_env: variables,
  credentials: variables,
});
export type Declaration = z.infer<typeof Declaration>;

const Settings = z.strictObject({
  shell: z.string(expected('the full path of a shell')).startsWith('/').optional(),
  scrollback: whole(0, 1_000_000).default(10_000),
  private: flag(false),
  notifications: flag(true),
  sleep_after_minutes: z.number(expected('a number of minutes above 0')).positive().max(10_000).optional(),
  sidebar: z.boolean(expected('true or false')).optional(),
  keys: z
    .record(z.string(), z.union([z.string(), words], expected('a key or a list of keys')), expected('a table'))
    .default({}),
  restore: table({
    keep_bypass: flag(false),
    rerun: words.default([]),
    min_free_memory_mb: whole(0, 1 << 30).optional(),
  }).prefault({}),
  agents: z
    .record(z.string().regex(/^[a-z][\w-]{0,39}$/), Declaration, expected('a table, named with a lower-case word'))
    .default({}),
  prices: z
    .record(z.string(), table({ input: price, cached: price, cache_write: price, output: price }), expected('a table'))
    .default({}),
  web: table({
    allowed_hosts: z
      .array(
        z.string().regex(/^[\w.:[\]-]+$/, expected('a host as the browser shows it, with no https://')),
        expected('a list of hosts'),
      )
      .default([]),
  }).prefault({}),
  windows: table({ reopen: flag(true), terminal: words.default([]) }).prefault({}),
});
export type Settings = z.infer<typeof Settings>;

type Table = Record<PropertyKey, unknown>;

function remove(root: Table, path: PropertyKey[]): void {
  const parent = path.slice(0, -1).reduce((inner, key) => inner[key] as Table, root);
  delete parent[path.at(-1) ?? ''];
}

/** Parses what it can: a line that is not TOML is reported and passed over, so that the other settings still hold. */
function parseLeniently(text: string, report: (problem: string) => void): Table {
  const lines = text.split('\n');
  for (let attempt = 0; attempt < 20; attempt++) {
    try {
      return parse(lines.join('\n'));
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      report(`line ${error.line}: ${error.message.split('\n')[0]?.replace('Invalid TOML document: ', '')}`);
      if (!lines[error.line - 1]?.trim()) break;
      lines[error.line - 1] = '';
    }
  }
  return {};
}

/** Never fails: whatever is wrong gets a message that names the file and the key, and takes its default. */
export function loadSettings(path: string): { settings: Settings; problems: string[] } {
  const problems: string[] = [];
  const report = (problem: string) => problems.push(`${path}: ${problem}`);
  let text = '';
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    if (error instanceof TypeError) report('expected UTF-8 text: save it as UTF-8');
    else if (codeOf(error) !== 'ENOENT') report(messageOf(error));
  }
  const raw = parseLeniently(text, report);
  const bad = new Map<string, [PropertyKey[], string]>();
  for (const issue of Settings.safeParse(raw).error?.issues ?? []) {
    const at = issue.path.filter((key) => typeof key === 'string');
    if (issue.code !== 'unrecognized_keys') bad.set(at.join('.'), [at, issue.message]);
    else for (const key of issue.keys) bad.set([...at, key].join('.'), [[...at, key], 'there is no such setting']);
  }
  for (const [name, [at, message]] of bad) {
    report(`${name}: ${message}`);
    remove(raw, at);
  }
  const settings = Settings.parse(raw);
  // A mistyped wish for privacy is still that wish.
  const unsure = problems.length > 0 && raw.private === undefined && /^\s*private\b/im.test(text);
  return { settings: unsure ? { ...settings, private: true } : settings, problems };
}
