import { flagTable } from '../flags.ts';
import { commandLine } from '../grammar.ts';

/** From `opencode --help`. */
export const FLAGS = flagTable({
  none: '-h --help -v --version --print-logs --pure --mdns -c --continue --fork --auto --mini --no-replay',
  one: '--log-level --port --hostname --mdns-domain -m --model -s --session --prompt --agent --replay-limit',
  many: '--cors',
});

export const { parse, bypasses, flagsFor } = commandLine({
  flags: FLAGS,
  commands: `completion acp mcp attach run debug providers auth agent upgrade uninstall serve web models stats export
    import github pr session plugin plug db`,
  headless: '-h --help -v --version',
  once: '-c --continue -s --session --fork --prompt',
  isBypass: ({ name }) => name === '--auto',
});
