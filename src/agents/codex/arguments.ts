import type { Arguments } from '../agent.ts';
import { type Flag, flagTable, has, named, parseFlags, unclearObstacle, without, wordsOf, written } from '../flags.ts';

/** From `codex --help` and `codex resume --help`, which a test compares it with. */
export const FLAGS = flagTable({
  none: `--strict-config --cloud --oss --approve-for-me --dangerously-bypass-approvals-and-sandbox --yolo --full-auto
    --dangerously-bypass-hook-trust --worktree --search --no-alt-screen --no-daemon -h --help -V --version --last --all
    --include-non-interactive`,
  one: `-c --config --enable --disable --remote --remote-auth-token-env --env -m --model --local-provider -p --profile
    -s --sandbox -C --cd --add-dir -a --ask-for-approval`,
  many: '-i --image',
});

export const COMMANDS = wordsOf(`agents exec e review login logout mcp mcp-server plugin app-server remote-control
  completion update doctor sandbox debug queue archive delete migrate-rollouts migrate-nfs-db unarchive exec-server
  features help apply cloud`);
/** These choose or create a conversation, or go with the first prompt. */
const ONCE = '--last --all --include-non-interactive --worktree -i --image -C --cd';

const setting = ({ name, values }: Flag) => (name === '-c' || name === '--config' ? (values[0] ?? '') : '');
const keyOf = (flag: Flag) => /^([^=]*)=/.exec(setting(flag))?.[1]?.trim() ?? '';
const isProse = (flag: Flag) => /^(\w*instructions|compact_prompt)$/.test(keyOf(flag));
const isSecret = (flag: Flag) => /(bearer_token|api_key)$|http_headers/.test(keyOf(flag));

export function parse(args: string[]): Arguments | null {
  const line = parseFlags(args, FLAGS);
  if (has(line.flags, '-h --help -V --version --cloud') || COMMANDS.includes(line.positionals[0] ?? '')) return null;
  const kept = without(without(line.flags, named(ONCE)), isSecret);
  return {
    flags: written(without(kept, isProse)),
    prose: written(kept.filter(isProse)),
    cwd: line.flags.findLast(named('-C --cd'))?.values[0],
    obstacle: line.flags.some(isSecret)
      ? 'its command line had a credential, which is not stored'
      : unclearObstacle(line),
  };
}

/** How a command line chooses its thread: it resumes one (perhaps by name or id), forks one, or starts a new one. */
export function choice(args: string[]): { how: 'new' | 'resume' | 'fork'; thread?: string } {
  const [command, thread] = parseFlags(args, FLAGS).positionals;
  return command === 'resume' || command === 'fork' ? { how: command, thread } : { how: 'new' };
}

const isYolo = named('--yolo --dangerously-bypass-approvals-and-sandbox');
const isFullAccess = (flag: Flag) =>
  named('-s --sandbox')(flag)
    ? flag.values[0] === 'danger-full-access'
    : /^sandbox_mode\s*=.*danger/.test(setting(flag));
const isNeverAsk = (flag: Flag) =>
  named('-a --ask-for-approval')(flag) ? flag.values[0] === 'never' : /^approval_policy\s*=.*never/.test(setting(flag));

export function bypasses(words: string[]): boolean {
  const { flags } = parseFlags(words, FLAGS);
  return flags.some(isYolo) || (flags.some(isFullAccess) && flags.some(isNeverAsk));
}

/** Bypass sticks to a thread, so leaving out the flag is not enough: it has to be overridden, both halves at once. */
export function withoutBypass(words: string[], hasThread = true): string[] {
  const loosens = (flag: Flag) =>
    isYolo(flag) || isFullAccess(flag) || isNeverAsk(flag) || named('-s --sandbox -a --ask-for-approval')(flag);
  const override = hasThread ? ['-s', 'workspace-write', '-a', 'on-request'] : [];
  return [...written(without(parseFlags(words, FLAGS).flags, loosens)), ...override];
}
