import type { Arguments } from './agent.ts';
import { type Flag, type FlagTable, has, named, parseFlags, without, wordsOf, written } from './flags.ts';

type Grammar = {
  flags: FlagTable;
  /** Subcommands and flags with which it holds no conversation in the terminal. */
  commands: string;
  headless: string;
  /** Flags that hold a prompt, choose a conversation or act once at the start. */
  once: string;
  isBypass(flag: Flag): boolean;
  /** A flag whose value may hold a credential. It is not stored, so the launch cannot be repeated. */
  isSecret?(flag: Flag): boolean;
};

/** Reads a command line by an allow-list: an unknown flag may be another spelling of one that sends a prompt. */
export function commandLine({ flags: table, commands, headless, once, isBypass, isSecret }: Grammar) {
  const { bypasses, withoutBypass } = bypassFlags(table, isBypass);
  const isLeftOut = (flag: Flag) => !table.has(flag.name) || isSecret?.(flag) === true;
  return {
    parse(args: string[]): Arguments | null {
      const { flags, positionals, unclear } = parseFlags(args, table);
      if (has(flags, headless) || wordsOf(commands).includes(positionals[0] ?? '')) return null;
      const leftOut = [...unclear, ...flags.filter(isLeftOut).map(({ name }) => name)];
      return {
        flags: written(without(without(flags, isLeftOut), named(once))),
        prose: [],
        obstacle: leftOut.length ? `Sarkos cannot safely repeat the flag ${leftOut.join(', ')}` : undefined,
      };
    },
    bypasses,
    flagsFor: (flags: string[], bypass: 'none' | 'keep' | 'remove'): string[] =>
      bypass === 'remove' ? withoutBypass(flags) : flags,
  };
}

/** Finds the flags of a stored launch that turn permission checks off, and takes them out. */
export const bypassFlags = (table: FlagTable, isBypass: Grammar['isBypass']) => ({
  bypasses: (flags: string[]): boolean => parseFlags(flags, table).flags.some(isBypass),
  withoutBypass: (flags: string[]): string[] => written(without(parseFlags(flags, table).flags, isBypass)),
});
