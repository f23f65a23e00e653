import type { Env } from '../platform/processes.ts';
import { terminalIn } from '../platform/terminals.ts';
import type { Notice } from '../projector/notice.ts';
import { printable } from '../projector/printable.ts';

const BELL = '\x07';
/** These take none of the three sequences. */
const BELL_ONLY = ['Terminal', 'Alacritty', 'GNOME Terminal', 'xterm'];
const MAX_CHARACTERS = 400;

const harmless = (text: string) => [...printable(text)].slice(0, MAX_CHARACTERS).join('');

function sequenceFor(title: string, body: string, env: Env): string {
  const { terminal } = terminalIn(env);
  const { TERM = '' } = env;
  if (TERM === 'linux' || BELL_ONLY.includes(terminal ?? '')) return BELL;
  const line = body ? `${title}: ${body}` : title;
  if (terminal === 'kitty') return `\x1b]99;e=1;${Buffer.from(line).toString('base64')}\x1b\\`;
  if (terminal === 'Ghostty' || terminal === 'WezTerm' || /^(foot|rxvt)/.test(TERM))
    return `\x1b]777;notify;${[title, body].map((field) => field.replaceAll(';', ',')).join(';')}${BELL}`;
  // After OSC 9, a number is a command to many terminals, so a pane's name must not come first.
  return `\x1b]9;Sarkos: ${line}${BELL}`;
}

/** The one sequence that makes the terminal with this environment show a notification, or else ring. */
export function terminalNotice({ title, body }: Notice, env: Env): string {
  const sequence = sequenceFor(harmless(title), harmless(body), env);
  return env.TMUX && sequence !== BELL ? `\x1bPtmux;${sequence.replaceAll('\x1b', '\x1b\x1b')}\x1b\\` : sequence;
}
