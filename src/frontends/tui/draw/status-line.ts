import { printable } from '../../../projector/printable.ts';
import { healthWarning } from '../../../projector/views.ts';
import { detailsOf, isUnseen, needsUser, remarkOn } from '../../pane-label.ts';
import type { CommandName } from '../commands.ts';
import type { Tui } from '../tui.ts';
import { type Canvas, clip, widthOf } from './canvas.ts';
import { accent, bold, dim, green, inverse, magenta, red, yellow } from './theme.ts';

/** A part of the status line that runs a command when clicked. */
export type Button = { x: number; cols: number; command: CommandName };
type Hint = [command: CommandName, label: string];

const PLACE_COLS = 40;

const AT_REST: Hint[] = [
  ['help', 'help'],
  ['switcher', 'go to'],
  ['new-tab', 'new tab'],
  ['detach', 'detach'],
];
const AFTER_PREFIX: Hint[] = [
  ['help', 'all keys'],
  ['switcher', 'go to'],
  ['new-tab', 'new tab'],
  ['split-right', 'split'],
  ['split-down', 'split down'],
  ['close', 'close'],
  ['zoom', 'zoom'],
  ['next-tab', 'next'],
  ['attention', 'needs you'],
  ['scroll', 'scroll'],
  ['detach', 'detach'],
];

/** A pane's remark, which may be long and stays, keeps within `remarkCols`. */
function leftPart(tui: Tui, cols: number, remarkCols: number): string {
  const { view } = tui;
  const say = (text: string) => ` ${clip(printable(text), cols - 2)} `;
  const warning = healthWarning(view.health);
  const scroll = tui.focused?.scrollback;
  if (tui.message) return inverse(say(tui.message));
  if (scroll) return inverse(yellow(say(scroll.describe())));
  if (warning) return inverse(red(say(warning)));
  if (tui.window.notice) return inverse(say(tui.window.notice));
  const { pane, home } = view;
  if (!pane || !home) return '';
  const { workspace, tab } = home;
  const names = [tab.name, pane.name === workspace.name ? '' : pane.name].filter(Boolean).join(': ');
  const whole = `${workspace.name} ${workspace.tabs.indexOf(tab) + 1}/${workspace.tabs.length} ${names}`;
  const place = clip(printable(whole.trimEnd()), Math.min(PLACE_COLS, cols - 1));
  const remark = pane.state === 'exited' ? 'exited: press Enter to start it again' : remarkOn(pane);
  const notes = [...detailsOf(pane), remark].filter(Boolean).join(' · ');
  const rest = clip(
    printable([view.isZoomed ? '[zoom]' : '', notes].join(' ').trim()),
    remarkCols - widthOf(place) - 4,
  );
  return ` ${bold(place)}  ${needsUser(pane) ? magenta(rest) : dim(rest)}`;
}

/** Draws the last row: where the user is, or what they should know; and the keys that matter most just now. */
export function drawStatusLine(canvas: Canvas, tui: Tui, afterPrefix: boolean): Button[] {
  const { keymap } = tui;
  const y = canvas.rows - 1;
  const panes = [...tui.view.panes.values()];
  const [waiting, unseen] = [panes.filter(needsUser).length, panes.filter(isUnseen).length];
  const call = [waiting && magenta(`needs you (${waiting})`), unseen && green(`finished (${unseen})`)]
    .filter(Boolean)
    .join(' ');
  const urgent: Hint[] = call ? [['attention', call]] : [];
  const jobs: Hint[] = tui.view.pane?.jobs ? [['jobs', 'jobs']] : [];
  const lead = afterPrefix ? '' : dim(`${keymap.prefixLabel} then `);
  const kept = call ? widthOf(`${lead}${keymap.labelOf('attention')} ${call}  `) : 0;
  const left = afterPrefix
    ? inverse(accent(` ${keymap.prefixLabel} `))
    : leftPart(tui, canvas.cols, canvas.cols - kept);
  let room = canvas.cols - widthOf(left) - widthOf(lead) - 1;
  const parts = (afterPrefix ? AFTER_PREFIX : [...urgent, ...jobs, ...AT_REST]).flatMap(([command, label]) => {
    const text = `${bold(keymap.labelOf(command))} ${label.includes('\x1b') ? label : dim(label)}  `;
    room -= widthOf(text);
    return room >= 0 && keymap.labelOf(command) ? { command, text, cols: widthOf(text) } : [];
  });
  canvas.write(0, y, canvas.cols, left);
  const total = parts.reduce((sum, { cols }) => sum + cols, 0);
  let x = afterPrefix ? widthOf(left) + 1 : canvas.cols - total;
  if (parts.length && lead) canvas.write(x - widthOf(lead), y, widthOf(lead), lead);
  return parts.map(({ command, text, cols }) => {
    canvas.write(x, y, cols, text);
    x += cols;
    return { x: x - cols, cols, command };
  });
}
