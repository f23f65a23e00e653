import { capture } from '../../projector/replay/capture.ts';
import { Screen } from '../../projector/screen/screen.ts';
import { usageError } from './print.ts';
import { withDaemon } from './with-daemon.ts';

export async function printPastScreen(pane: string, at: string, ansi: boolean): Promise<void> {
  if (!/^[1-9]\d*$/.test(at))
    throw usageError('--at takes the number of an event: "sarkos journal inspect" lists them');
  const state = await withDaemon((client) => client.request('screenAt', { pane, seq: Number(at) }));
  process.stdout.write(capture(Screen.load(state), null, ansi));
}
