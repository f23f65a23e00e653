import { evolveScreen } from '../../projector/screen/evolve.ts';
import { ansiOf } from '../../projector/screen/row.ts';
import { Screen } from '../../projector/screen/screen.ts';
import type { Client } from '../../protocol/client.ts';
import { LEAVE_MODES, modesOf } from './modes.ts';

/** Ctrl-\, as it is sent plainly and under the kitty keyboard protocol. */
const DETACH = /\x1c|\x1b\[92;5(:1)?u/;

/**
 * Shows one pane on the whole terminal until the user detaches, and returns why it ended. The pane is drawn from a
 * copy of its screen and never passed through, so only the daemon answers a program's queries.
 */
export async function attach(client: Client, pane: string): Promise<string> {
  const { stdin, stdout } = process;
  let screen: Screen | undefined;
  let shown: string[] = [];
  let shownModes: string[] = [];
  let drawing = false;
  let finish = (_reason: string) => {};
  const ended = new Promise<string>((resolve) => {
    finish = resolve;
  });
  const fail = (error: Error) => finish(error.message);

  const draw = () => {
    drawing = false;
    if (!screen) return;
    const rows = screen.rows().slice(0, stdout.rows);
    const modes = modesOf(screen);
    const { x, y } = screen.core.buffers.active;
    const changed = rows.map((row, at) => (row === shown[at] ? '' : `\x1b[${at + 1}H\x1b[K${ansiOf(row)}`));
    const switched = modes.filter((mode, at) => mode !== shownModes[at]);
    const clear = shown.length === rows.length ? '' : '\x1b[2J';
    stdout.write(`\x1b[?2026h${clear}${changed.join('')}${switched.join('')}\x1b[${y + 1};${x + 1}H\x1b[?2026l`);
    [shown, shownModes] = [rows, modes];
  };
  const resize = () => {
    shown = [];
    const size = { cols: Math.min(Math.max(stdout.columns, 2), 1000), rows: Math.min(Math.max(stdout.rows, 1), 1000) };
    client.request('resize', { pane, size }).catch(fail);
  };
  const type = (data: Buffer) => {
    if (DETACH.test(data.toString('latin1')) && data.length < 16) finish('detached');
    else client.request('input', { pane, data }).catch(fail);
  };

  stdin.setRawMode(true).on('data', type);
  stdout.on('resize', resize).write('\x1b[?1049h\x1b[?7l\x1b[>0u');
  for (const name of ['SIGTERM', 'SIGHUP', 'SIGINT']) process.once(name, () => finish(name));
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
  return reason;
}
