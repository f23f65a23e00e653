import { flagTable, named, parseFlags } from '../flags.ts';
import { commandLine } from '../grammar.ts';

/** From `gemini --help`. A list is read as one value a flag, because a second word may be a prompt. */
export const FLAGS = flagTable({
  none: `-d --debug --skip-trust -s --sandbox --no-sandbox -y --yolo --acp --experimental-acp -l --list-extensions
    --list-models --list-sessions --screen-reader --raw-output --accept-raw-output-risk -v --version -h --help`,
  one: `-m --model -p --prompt -i --prompt-interactive --approval-mode --policy --admin-policy --allowed-tools -e
    --extensions --allowed-mcp-server-names --session-file --session-id --delete-session --include-directories -o
    --output-format`,
  optional: '-w --worktree -r --resume',
});

export const { parse, bypasses, flagsFor } = commandLine({
  flags: FLAGS,
  commands: 'mcp extensions extension skills skill hooks hook gemma models',
  headless: `-p --prompt --acp --experimental-acp -l --list-extensions --list-models --list-sessions --delete-session
    -v --version -h --help`,
  once: '-i --prompt-interactive -w --worktree -r --resume --session-file --session-id',
  isBypass: (flag) => named('-y --yolo')(flag) || (flag.name === '--approval-mode' && flag.values[0] === 'yolo'),
});

/** What the command line says of the first conversation: an id, an index or `latest`. */
export const askedFor = (args: string[]): string | undefined =>
  parseFlags(args, FLAGS).flags.find(named('-r --resume --session-id'))?.values[0];
