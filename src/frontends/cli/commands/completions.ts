import { Argument, type Command } from 'commander';
import { findDaemon } from '../../connect.ts';
import { define } from '../define.ts';

// Each script asks `sarkos __complete` for the words that can follow those typed so far.
const SCRIPTS: Record<string, string> = {
  bash: `_sarkos() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    [[ $word == "$2"* ]] && COMPREPLY+=("$(printf %q "$word")")
  done < <(sarkos __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  return 0
}
complete -o default -F _sarkos sarkos
`,
  zsh: `#compdef sarkos
_sarkos() {
  local -a found=(\${(f)"$(sarkos __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a found || _files
}
if [[ $funcstack[1] == _sarkos ]]; then _sarkos; else compdef _sarkos sarkos; fi
`,
  fish: `complete -c sarkos -f -a '(sarkos __complete -- (commandline -opc)[2..] (commandline -ct | string collect -a) 2>/dev/null)'
complete -c sarkos -l cwd -x -a '(__fish_complete_directories)'
`,
};

async function paneNames(): Promise<string[]> {
  const client = await findDaemon();
  const panes = (await client?.request('list', {}).finally(() => client.close())) ?? [];
  return [...new Set(panes.flatMap(({ id, name }) => (/[\x00-\x1f\x7f-\x9f]/.test(name) ? id : [name, id])))];
}

const valuesOf = (name: string, choices?: string[]) => choices ?? (/pane/.test(name) ? paneNames() : []);

/** The words that can stand in place of the last of `words`. */
async function complete(command: Command, words: string[]): Promise<string[]> {
  const help = command.createHelp();
  const inner = words.length > 1 && command.commands.find((each) => each.name() === words[0]);
  if (inner) return complete(inner, words.slice(1));
  const taking = (word?: string) => command.options.find(({ long, required }) => required && long === word);
  const option = taking(words.at(-2));
  if (option) return valuesOf(option.flags, option.argChoices);
  if (words.at(-1)?.startsWith('-')) return help.visibleOptions(command).flatMap(({ long }) => long ?? []);
  if (command.commands.length) return help.visibleCommands(command).map((each) => each.name());
  const position = words.slice(0, -1).filter((word, at) => !word.startsWith('-') && !taking(words[at - 1])).length;
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[position] ?? (last?.variadic ? last : undefined);
  return argument ? valuesOf(argument.name(), argument.argChoices) : [];
}

export function addCompletionCommands(program: Command): void {
  define(
    program,
    'completions',
    'print the completion script for a shell',
    'eval "$(sarkos completions bash)"',
    'source <(sarkos completions zsh)',
    'sarkos completions fish | source',
  )
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: string) => void process.stdout.write(SCRIPTS[shell] ?? ''));

  program.command('__complete [words...]', { hidden: true }).action(async (words: string[]) => {
    process.stdout.write((await complete(program, words)).map((word) => `${word}\n`).join(''));
  });
}
