/** How many values a flag takes. */
type Arity = 'none' | 'one' | 'optional' | 'many';
export type FlagTable = Map<string, Arity>;
/** A flag with its values. `words` is how to write it again. */
export type Flag = { name: string; values: string[]; words: string[] };
type CommandLine = { flags: Flag[]; positionals: string[]; unclear: string[] };

export const flagTable = (lists: Partial<Record<Arity, string>>): FlagTable =>
  new Map(Object.entries(lists).flatMap(([arity, list]) => wordsOf(list).map((name) => [name, arity as Arity])));

export const wordsOf = (list: string): string[] => list.trim().split(/\s+/);

const isFlag = (word: string | undefined) => word !== undefined && word.length > 1 && word.startsWith('-');

/**
 * Splits a command line by an agent's table of flags. `util.parseArgs` cannot: it has no optional or variadic values.
 * A flag that is not in the table and has a word after it is `unclear`: the word may be its value, or a prompt.
 */
export function parseFlags(args: string[], table: FlagTable): CommandLine {
  const line: CommandLine = { flags: [], positionals: [], unclear: [] };
  // Reversed, because taking from the front of a long array is slow.
  const rest = args.toReversed();
  const isValueNext = () => rest.length > 0 && !isFlag(rest.at(-1));
  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    if (word === '--') {
      line.positionals = line.positionals.concat(rest.splice(0).reverse());
    } else if (!isFlag(word)) {
      line.positionals.push(word);
    } else if (/^--[^=\s]+=/.test(word)) {
      const at = word.indexOf('=');
      line.flags.push({ name: word.slice(0, at), values: [word.slice(at + 1)], words: [word] });
    } else if (word[1] !== '-' && word.length > 2 && table.has(word.slice(0, 2))) {
      // Short flags that take no value may be run together, and what follows them is read as the next word.
      let at = 1;
      for (; table.get(`-${word[at]}`) === 'none'; at++) {
        line.flags.push({ name: `-${word[at]}`, values: [], words: [`-${word[at]}`] });
      }
      if (at === 1)
        line.flags.push({ name: word.slice(0, 2), values: [word.slice(2).replace(/^=/, '')], words: [word] });
      else if (at < word.length) rest.push(`-${word.slice(at)}`);
    } else if (/\s/.test(word)) {
      line.positionals.push(word);
    } else {
      const arity = table.get(word);
      const needsValue = arity === 'one' || arity === 'many';
      // Written again without its value, it would swallow whatever came next.
      if (needsValue && !rest.length) break;
      const values = needsValue || (arity === 'optional' && isValueNext()) ? rest.splice(-1) : [];
      while (arity === 'many' && isValueNext()) values.push(...rest.splice(-1));
      if (!arity && isValueNext()) line.unclear.push(word);
      else line.flags.push({ name: word, values, words: [word, ...values] });
    }
  }
  return line;
}

export const has = (flags: Flag[], names: string): boolean => flags.some(named(names));
export function named(names: string): (flag: Flag) => boolean {
  const wanted = wordsOf(names);
  return (flag) => wanted.includes(flag.name);
}
export const written = (flags: Flag[]): string[] => flags.flatMap((flag) => flag.words);
export const without = (flags: Flag[], test: (flag: Flag) => boolean): Flag[] => flags.filter((flag) => !test(flag));

export const unclearObstacle = ({ unclear }: CommandLine): string | undefined =>
  unclear.length
    ? `Sarkos does not know the flag ${unclear.join(', ')}, so cannot tell its value from a prompt`
    : undefined;
