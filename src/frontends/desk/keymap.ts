import { COMMANDS, type CommandName } from './commands.ts';
import { canonicalName, labelFor, textOfKey } from './key-names.ts';

/** Neither agent uses it, nor do readline, vim or emacs by itself. */
const DEFAULT_PREFIX = 'C-\\';
const TYPING = ['Enter', 'Tab', 'BSpace', 'Escape'];

/** Which key after the prefix runs which command. */
export class Keymap {
  readonly prefix: string = DEFAULT_PREFIX;
  /** Settings that were passed over, in words. */
  readonly problems: string[] = [];
  private readonly bindings = new Map<string, CommandName>();

  /** `settings` gives a command's keys by its name, in place of the default ones, or "" for none. `prefix` is one more name. */
  constructor(settings: Record<string, string | string[]>) {
    for (const [name, { keys }] of Object.entries(COMMANDS))
      for (const key of keys) this.bindings.set(key, name as CommandName);
    const taken = new Map<string, string>();
    for (const [name, given] of Object.entries(settings)) {
      const names = [given].flat().filter(Boolean);
      const keys = names.flatMap((key) => canonicalName(key) ?? []);
      const unknown = names.find((key) => !canonicalName(key));
      const twice = keys.find((key) => taken.has(key));
      const refuse = (why: string) => this.problems.push(`keys.${name}: ${why}`);
      if (name !== 'prefix' && !Object.hasOwn(COMMANDS, name)) refuse('there is no such command');
      else if (unknown) refuse(`"${unknown}" is not a key: name it as in tmux, such as "C-a"`);
      else if (name === 'prefix') {
        const [key, another] = keys;
        if (!key || another) refuse('expected one key');
        else if (textOfKey(key) || TYPING.includes(key)) refuse(`"${key}" is needed for typing: try one such as "C-a"`);
        else this.prefix = key;
      } else if (twice) refuse(`"${twice}" is given to ${taken.get(twice)} already`);
      else {
        for (const [key, bound] of this.bindings) if (bound === name) this.bindings.delete(key);
        for (const key of keys) {
          this.bindings.set(key, name as CommandName);
          taken.set(key, name);
        }
      }
    }
  }

  get prefixLabel(): string {
    return labelFor(this.prefix);
  }

  commandFor(key: string): CommandName | undefined {
    return this.bindings.get(key);
  }

  /** The first key of a command, for people to read. Empty if it has none. */
  labelOf(command: CommandName): string {
    return labelFor([...this.bindings].find(([, bound]) => bound === command)?.[0] ?? '');
  }

  chordOf(command: CommandName): string {
    return this.labelOf(command) && `${this.prefixLabel} ${this.labelOf(command)}`;
  }
}
