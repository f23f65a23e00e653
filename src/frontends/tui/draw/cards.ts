import { printable } from '../../../projector/printable.ts';
import type { PaneView } from '../../../projector/views.ts';
import { count, needsUser } from '../../pane-label.ts';
import type { CommandName } from '../commands.ts';
import type { Keymap } from '../keymap.ts';
import { clip } from './canvas.ts';
import { bold, dim, green, lookOf } from './theme.ts';

/** A note in the corner. It takes no keys: the first one goes to the pane, and the card goes away. */
export type Card = { title: string; lines: string[] };

const MAX_LISTED = 5;
const isStuck = ({ agent, restore }: PaneView) =>
  !agent && (restore?.outcome === 'held' || restore?.outcome === 'failed');

export function welcomeCard(keymap: Keymap): Card {
  const key = (command: CommandName, text: string) =>
    keymap.labelOf(command) ? `  ${bold(keymap.labelOf(command).padEnd(6))} ${text}` : [];
  const lines = [
    'Just type. Start claude or codex as usual,',
    'and it comes back after any restart.',
    '',
    `Press ${bold(keymap.prefixLabel)}, then`,
    key('new-tab', 'for a new tab'),
    key('split-right', 'to split'),
    key('switcher', 'to go anywhere'),
    key('detach', 'to leave it all running'),
    key('help', 'for every key'),
  ].flat();
  return { title: 'Welcome to Sarkos', lines };
}

export function summaryCard(panes: PaneView[], keymap: Keymap): Card {
  const withOutcome = (outcome: string) => panes.filter(({ restore }) => restore?.outcome === outcome).length;
  const [resumed, resuming] = [withOutcome('resumed'), withOutcome('resuming')];
  const waiting = panes.filter((pane) => pane.restore && (needsUser(pane) || isStuck(pane)));
  const lines = [
    `${green('✓')} ${count(panes.filter(({ restore }) => restore).length, 'pane')} back${resumed ? `, ${count(resumed, 'conversation')} resumed` : ''}`,
  ];
  if (resuming) lines.push(dim(`◌ ${resuming} still resuming`));
  for (const pane of waiting.slice(0, MAX_LISTED)) {
    const [mark, color] = lookOf(pane);
    const why = pane.agent?.status === 'waiting' ? 'it is asking you something' : pane.restore?.reason;
    lines.push(`${color(mark)} ${clip(printable(`${pane.name}: ${why}`), 56)}`);
  }
  if (waiting.length > MAX_LISTED) lines.push(dim(`  and ${waiting.length - MAX_LISTED} more`));
  if (waiting.some(needsUser) && keymap.labelOf('attention'))
    lines.push(dim(`  ${keymap.prefixLabel} ${keymap.labelOf('attention')} goes to the next that needs you`));
  return { title: 'After the restart', lines };
}
