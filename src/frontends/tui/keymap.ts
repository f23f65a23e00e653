import { COMMANDS, type CommandName } from './commands.ts';
import { canonicalName } from './input/key-names.ts';

/** Neither agent uses it, nor do readline, vim or emacs by itself. */
const DEFAULT_PREFIX = 'C-\\';

const labelFor = (key: string) =>
  key
    .replace('C-', 'Ctrl-')
    .replace('M-', 'Alt-')
    .replace('S-', 'Shift-')
    .replace(/(?<=Ctrl-)[a-z]$/, (letter) => letter.toUpperCase());

/** Which key after the prefix runs which command. */
export class Keymap {
  readonly prefix: string = DEFAULT_PREFIX;
  /** Settings that were passed over, in words. */
  readonly problems: string[] = [];
  private readonly bindings = new Map<string, CommandName>();

  /** `settings` gives a command's keys by its name, in place of the default ones. `prefix` is one more name. */
  constructor(settings: Record<string, string | string[]>) {
    for (const [name, { keys }] of Object.entries(COMMANDS))
      for (const key of keys) this.bindings.set(key, name as CommandName);
    for (const [name, given] of Object.entries(settings)) {
      const keys = [given].flat().map(canonicalName);
      if (name !== 'prefix' && !Object.hasOwn(COMMANDS, name))
        this.problems.push(`keys.${name}: there is no such command`);
      else if (keys.includes(null)) this.problems.push(`keys.${name}: expected a key named as in tmux, such as "C-a"`);
      else if (name === 'prefix') this.prefix = keys[0] ?? DEFAULT_PREFIX;
      else {
        for (const [key, bound] of this.bindings) if (bound === name) this.bindings.delete(key);
        for (const key of keys) this.bindings.set(key ?? '', name as CommandName);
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
