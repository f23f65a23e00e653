/**
 * Whether something ended because the user ended it. A shutdown can give any exit code, in any order, so only an act
 * of the user counts, and with no evidence the answer is no. Each rule returns its evidence in words, or null.
 */
import type { Act, EventOf } from '../../journal/events.ts';

const STRAIGHT_AFTER_MS = 3000;
/** A shell may take a while to leave: it saves its history and runs logout files. */
const SHELL_EXIT_MS = 10_000;

const justNow = (act: Act | null, to: Act['to']): act is Act => act?.to === to && act.msAgo <= STRAIGHT_AFTER_MS;

export function userQuitAgent({ word, status, act }: EventOf<'agent.exited'>): string | null {
  if (word === 'quit') return 'the agent said that the user quit';
  if (word === 'mute' && status === 0 && justNow(act, 'program')) return 'it exited cleanly straight after input';
  return null;
}

export function userExitedShell({ signal, act }: EventOf<'pane.exited'>): string | null {
  // Not any command will do: after `reboot`, a shell also exits straight after input.
  const asked = act?.to === 'shell' && (act.kind === 'exit' || act.kind === 'eof') && act.msAgo <= SHELL_EXIT_MS;
  return asked && signal === 0 ? 'the user told the shell to exit' : null;
}

/** Whether a program was cut off, as against finishing or being interrupted by the user. */
export function wasCutOff({ status, act }: EventOf<'process.exited'>): boolean {
  return !justNow(act, 'program') && (status === null || status > 128);
}
