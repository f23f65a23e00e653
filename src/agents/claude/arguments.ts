import type { Arguments } from '../agent.ts';
import { type Flag, flagTable, has, named, parseFlags, unclearObstacle, without, wordsOf, written } from '../flags.ts';
import { bypassFlags } from '../grammar.ts';

/** From `claude --help`, which a test compares it with, and the hidden flags of the CLI reference. */
export const FLAGS = flagTable({
  none: `--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bg --background --bare --brief
    --chrome -c --continue --dangerously-skip-permissions --desktop --disable-slash-commands --fork-session
    --exclude-dynamic-system-prompt-sections --forward-subagent-text -h --help --ide --include-hook-events
    --include-partial-messages --no-chrome --no-session-persistence -p --print --replay-user-messages --restricted
    --safe-mode --strict-mcp-config --tmux --verbose -v --version --init --init-only --maintenance`,
  one: `--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file --effort
    --environment --fallback-model --input-format --json-schema --max-budget-usd --max-turns --model -n --name
    --output-format --permission-mode --permission-prompts --permission-prompt-tool --plugin-dir --plugin-url
    --remote-control-session-name-prefix --session-id --setting-sources --settings --system-prompt --system-prompt-file
    --system-prompt-snapshot --teammate-mode`,
  optional: '--cloud -d --debug --from-pr --prompt-suggestions --remote-control -r --resume --teleport -w --worktree',
  many: '--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config --tools',
});

export const COMMANDS = wordsOf(`accept-program agents attach auth auto-mode bg-pty-host bg-spare daemon doctor gateway
  import install logs mcp plugin plugins purge respawn rm setup-token stop kill ultrareview update upgrade`);
const NOT_INTERACTIVE =
  '-p --print -h --help -v --version --bg --background --desktop --init-only --cloud --environment';
/** These choose or create a conversation, or act once at the start. A name is kept in the transcript. */
const ONCE = `-c --continue -r --resume --session-id --fork-session --from-pr --teleport -w --worktree --tmux --file -n
  --name --allow-account-switch --init --maintenance`;
const PROSE = '--append-system-prompt --system-prompt --agents';

export function parse(args: string[]): Arguments | null {
  const line = parseFlags(args, FLAGS);
  if (has(line.flags, NOT_INTERACTIVE) || COMMANDS.includes(line.positionals[0] ?? '')) return null;
  const kept = without(line.flags, named(ONCE));
  return {
    flags: written(without(kept, named(PROSE))),
    prose: written(kept.filter(named(PROSE))),
    obstacle: unclearObstacle(line),
  };
}

const isBypass = ({ name, values }: Flag) =>
  name === '--dangerously-skip-permissions' || (name === '--permission-mode' && values[0] === 'bypassPermissions');

export const { bypasses, withoutBypass } = bypassFlags(FLAGS, isBypass);
