import { messageOf } from '../../../platform/files.ts';
import type { Rect } from '../../../projector/manifest/geometry.ts';
import { printable } from '../../../projector/printable.ts';
import { type JobView, listJobs } from '../../../projector/views.ts';
import type { Params } from '../../../protocol/requests.ts';
import { count, jobState } from '../../pane-label.ts';
import { type Canvas, clip, fit, widthOf } from '../draw/canvas.ts';
import { bold, dim, red, yellow } from '../draw/theme.ts';
import type { Tui } from '../tui.ts';
import { openFullCommand, openJobLog } from './job-log.ts';
import { List } from './list.ts';
import type { Overlay } from './overlay.ts';
import { drawPanel } from './panel.ts';

const KEYS = "Enter log · c full command · p pane · x stop · X stop the pane's · Esc closes";
const NAME_COLS = 20;
const STATE_COLS = 10;

/** A stop that the user has yet to confirm. */
type Question = { text: string; which: Params<'stopJobs'>; ids: string[] };

/** The agents' background commands. */
export class Jobs implements Overlay {
  private readonly jobs = new List<JobView>();
  private readonly stopping = new Set<string>();
  private question: Question | undefined;
  private problem: string | undefined;

  constructor(private readonly tui: Tui) {
    this.jobs.show(listJobs(tui.view.manifest), ({ pane }) => pane === tui.view.focus);
  }

  draw(canvas: Canvas, area: Rect) {
    const selected = this.jobs.current?.id;
    const jobs = listJobs(this.tui.view.manifest);
    this.jobs.show(jobs, ({ id }) => id === selected);
    const widest = (texts: string[]) => Math.max(...texts.map((text) => widthOf(printable(text))));
    const idCols = widest(jobs.map(({ id }) => id));
    const nameCols = Math.min(NAME_COLS, widest(jobs.map(({ name }) => name)));
    const body = (cols: number, rows: number) =>
      this.jobs.lines(Math.min(rows, jobs.length || 1), dim('No background jobs'), (job, chosen) => {
        const state = job.running && this.stopping.has(job.id) ? 'stopping' : jobState(job);
        const tint = job.running ? yellow : job.state === 'exited' && job.exitCode ? red : dim;
        const command = clip(printable(job.command), cols - idCols - nameCols - STATE_COLS - 7);
        const name = fit(printable(job.name), nameCols);
        return [dim(fit(job.id, idCols)), name, tint(fit(state, STATE_COLS)), chosen ? bold(command) : command].join(
          '  ',
        );
      });
    const { question, problem } = this;
    const keys = question ? 'y yes · n no' : KEYS;
    return drawPanel(canvas, area, { title: 'Background jobs', keys, problem: question?.text ?? problem, body });
  }

  press(key: string): boolean {
    const { tui, question } = this;
    const job = this.jobs.current;
    const back = () => tui.open(this);
    this.question = this.problem = undefined;
    if (question) {
      if (key.toLowerCase() === 'y') this.stop(question);
    } else if (!job || this.jobs.move(key)) return key !== 'q';
    else if (key === 'Enter') openJobLog(tui, job, back);
    else if (key === 'c') openFullCommand(tui, job, back);
    else if (key === 'p') tui.focus(job.pane);
    else if (key === 'x') this.ask([job], `Stop ${job.id}: ${job.command}?`, { job: job.id });
    else if (key === 'X') {
      const all = this.jobs.items.filter(({ pane, running }) => pane === job.pane && running);
      this.ask(all, `Stop ${count(all.length, 'job')} of ${job.name}?`, { pane: job.pane });
    }
    return question !== undefined || (key !== 'p' && key !== 'q');
  }

  click(row: number): boolean {
    return !this.jobs.point(row) || this.press('Enter');
  }

  private ask(jobs: JobView[], text: string, which: Question['which']): void {
    const ids = jobs.filter(({ running }) => running).map(({ id }) => id);
    if (ids.length) this.question = { text, which, ids };
    else this.problem = 'job' in which ? `${which.job} is not running` : 'That pane has no running job';
  }

  private stop({ which, ids }: Question): void {
    for (const id of ids) this.stopping.add(id);
    this.tui.attempt(async () => {
      try {
        await this.tui.client.request('stopJobs', which);
      } catch (error) {
        for (const id of ids) this.stopping.delete(id);
        // The status line says it too, since the list may have been closed meanwhile.
        this.problem = messageOf(error);
        throw error;
      }
    });
  }
}
