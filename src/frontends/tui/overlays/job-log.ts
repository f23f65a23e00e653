import { messageOf } from '../../../platform/files.ts';
import { plainLog, printable } from '../../../projector/printable.ts';
import { type JobView, listJobs } from '../../../projector/views.ts';
import { jobState } from '../../pane-label.ts';
import { wrap } from '../draw/canvas.ts';
import type { Tui } from '../tui.ts';
import { Pager } from './pager.ts';

/** Of a longer log, only the end is kept. */
const MAX_CHARACTERS = 256 << 10;
const TAB_COLS = 8;

const withoutTabs = (line: string) =>
  line.replace(/([^\t]*)\t/gy, (_, text: string) => text + ' '.repeat(TAB_COLS - (text.length % TAB_COLS)));

/** Any text as harmless rows, laid out again only when it or the width has changed. */
function rowsOf(text: () => string): (cols: number) => string[] {
  let last = { text: '', cols: 0, rows: [] as string[] };
  return (cols) => {
    if (last.text !== text() || last.cols !== cols) {
      const lines = text() ? plainLog(text()).replace(/\n$/, '').split('\n') : [];
      const rows = lines.flatMap((line) => wrap(withoutTabs(line), cols));
      last = { text: text(), cols, rows };
    }
    return last.rows;
  };
}

export function openJobLog(tui: Tui, job: JobView, back: () => void): void {
  let log: string | undefined;
  const now = () => listJobs(tui.view.manifest).find(({ id }) => id === job.id) ?? job;
  const subscription = tui.client.subscribe('jobLog', { job: job.id, follow: true }, (text) => {
    log = ((log ?? '') + text).slice(-MAX_CHARACTERS);
    tui.redraw();
  });
  const pager = new Pager(
    {
      title: () => `Log of ${job.id}, ${jobState(now())}: ${job.command}`,
      lines: rowsOf(() => log ?? ''),
      empty: () => (log === undefined ? '' : now().running ? 'No output yet' : 'No output'),
      close: subscription.cancel,
    },
    back,
  );
  subscription.ended.catch((error) => {
    pager.problem = messageOf(error);
    tui.redraw();
  });
  tui.open(pager);
}

export function openFullCommand(tui: Tui, { id, fullCommand }: JobView, back: () => void): void {
  // A control in a command is shown, where one in a log is dropped.
  const lines = rowsOf(() => fullCommand.replace(/[^\n\t]+/g, printable));
  tui.open(new Pager({ title: () => `Command of ${id}, as it was run`, lines, empty: () => '' }, back, 0));
}
