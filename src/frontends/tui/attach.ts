import { evolveScreen } from '../../projector/screen/evolve.ts';
import { ansiOf } from '../../projector/screen/row.ts';
import { Screen } from '../../projector/screen/screen.ts';
import type { Client } from '../../protocol/client.ts';
import { DETACH, type Window } from '../window.ts';
import { LEAVE_MODES, modesOf } from './modes.ts';

/**
 * Shows one pane on the whole terminal until the user detaches, and returns why it ended. The pane is drawn from a
 * copy of its screen and never passed through, so only the daemon answers a program's queries.
 */
export async function attach(client: Client, pane: string, window: Window): Promise<string> {
  const { stdin, stdout } = process;
  let screen: Screen | undefined;
  let shown: string[] = [];
  let shownModes: string[] = [];
  let drawing = false;
  let finish = (_reason: string | Error) => {};
  const ended = new Promise<string | Error>((resolve) => {
    finish = resolve;
  });
  const fail = (error: Error) => finish(error);

  const draw = () => {
    drawing = false;
    if (!screen) return;
    const rows = screen.rows().slice(0, stdout.rows);
    const modes = modesOf(screen);
    const { x, y } = screen.core.buffers.active;
    const changed = rows.map((row, at) => (row === shown[at] ? '' : `\x1b[${at + 1}H\x1b[K${ansiOf(row)}`));
    const switched = modes.filter((mode, at) => mode !== shownModes[at]);
    const notice = window.notice ? `\x1b[${stdout.rows}H\x1b[K\x1b[7m${window.notice}\x1b[m` : '';
    const clear = shown.length === rows.length ? '' : '\x1b[2J';
    stdout.write(
      `\x1b[?2026h${clear}${changed.join('')}${notice}${switched.join('')}\x1b[${y + 1};${x + 1}H\x1b[?2026l`,
    );
    [shown, shownModes] = [rows, modes];
  };
  const resize = () => {
    shown = [];
    const size = { cols: Math.min(Math.max(stdout.columns, 2), 1000), rows: Math.min(Math.max(stdout.rows, 1), 1000) };
    client.request('resize', { pane, size }).catch(fail);
  };
  const type = (data: Buffer) => {
    window.typed(data);
    if (DETACH.test(data.toString('latin1')) && data.length < 16) finish('detached');
    else client.request('input', { pane, data }).catch(fail);
  };

  stdin.setRawMode(true).on('data', type).resume();
  stdout.on('resize', resize).write('\x1b[?1049h\x1b[?7l\x1b[>0u');
  window.onNotice = () => {
    shown = [];
    draw();
  };
  resize();
  const subscription = client.subscribe('screen', { pane }, (item) => {
    const before = screen?.terminal.rows;
    screen = item.type === 'snapshot' ? Screen.load(item.screen) : screen && evolveScreen(screen, item);
    if (before !== screen?.terminal.rows) shown = [];
    if (!drawing) setImmediate(draw);
    drawing = true;
  });
  subscription.ended.then(() => finish('the pane was closed'), fail);

  const reason = await ended;
  subscription.cancel();
  screen = undefined;
  stdout.off('resize', resize).write(`${LEAVE_MODES}\x1b[<u\x1b[?7h\x1b[?1049l`);
  stdin.off('data', type).setRawMode(false).pause();
  if (reason instanceof Error) throw reason;
  return reason;
}
