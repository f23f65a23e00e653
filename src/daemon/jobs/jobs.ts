import { setTimeout as sleep } from 'node:timers/promises';
import type { Subject } from '../../agents/agent.ts';
import { builtIn } from '../../agents/index.ts';
import { type LogPart, type RunningJob, unwrap } from '../../agents/jobs.ts';
import { gist } from '../../agents/steps.ts';
import type { JobSource } from '../../journal/events.ts';
import { messageOf } from '../../platform/files.ts';
import { jobsOf } from '../../projector/manifest/jobs.ts';
import type { Job } from '../../projector/manifest/manifest.ts';
import type { Daemon } from '../daemon.ts';

const POLL_MS = 2000;
/** An agent writes a job's exit code a moment after its process has gone. */
const EXIT_CODE_WAITS_MS = [0, 100, 300, 600];
const MAX_COMMAND_CHARACTERS = 8192;

export type Sighted = JobSource & { command: string; output: string; isNew: boolean };
type Followed = { pane: string; job: Job; running: RunningJob | null; byUser: boolean; ending?: Promise<void> };

/** Follows the commands that agents have left running, until they end. That may be after their agent has. */
export class Jobs {
  private readonly followed = new Map<string, Followed>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly daemon: Daemon) {}

  /** A transcript tells of a job. One that is not `isNew` predates the agent's process, and counts only if it runs. */
  async sighted(pane: string, kind: string, sessionId: string, subject: Subject, sighted: Sighted): Promise<void> {
    const { recorder } = this.daemon;
    const { key, transcript, offset, isNew } = sighted;
    const running = (await builtIn(kind)?.jobs?.attach(sighted, sessionId, subject)) ?? null;
    const owner = recorder.pane(pane);
    const known = owner && jobsOf(owner).find(({ source }) => source.key === key);
    if (!owner || this.daemon.stopping || this.followed.has(known?.id ?? '') || !(running || (isNew && !known))) {
      running?.close?.();
      return;
    }
    const id = known?.id ?? `j${(recorder.manifest.lastJob ?? 0) + 1}`;
    recorder.record({
      type: 'job.started',
      pane,
      job: id,
      kind,
      command: gist(unwrap(sighted.command)),
      fullCommand: (running?.fullCommand ?? sighted.command).slice(0, MAX_COMMAND_CHARACTERS),
      source: { key, transcript, offset },
    });
    this.followed.set(id, { pane, job: this.find(id), running, byUser: false });
    this.poll(pane);
  }

  /** Looks for jobs that have ended: one pane's, or all. */
  poll(pane?: string): void {
    for (const each of this.followed.values()) {
      if (pane && each.pane !== pane) continue;
      this.check(each).catch((error) => this.daemon.log(`job ${each.job.id} could not be checked`, error));
    }
    if (!pane) this.timer = undefined;
    if (this.followed.size && !this.daemon.stopping) this.timer ??= setTimeout(() => this.poll(), POLL_MS);
  }

  find(id: string): Job {
    const job = this.daemon.recorder.manifest.panes.flatMap(jobsOf).find((each) => each.id === id);
    if (!job) throw new Error(`there is no job "${id}": "sarkos jobs" lists them`);
    return job;
  }

  async stop(id: string): Promise<void> {
    const each = this.followed.get(this.find(id).id);
    if (!each) throw new Error(`job ${id} is not running`);
    each.byUser = true;
    try {
      await each.running?.stop();
    } catch (cause) {
      each.byUser = false;
      throw new Error(`job ${id} could not be stopped: ${messageOf(cause)}`);
    }
    await this.end(each);
  }

  /** A reader of one job's log, which gives what is new at each call. */
  reader(id: string): () => Promise<{ bytes: Buffer; isLast: boolean }> {
    const { kind, source } = this.find(id);
    const output = this.followed.get(id)?.running?.output;
    let from = 0;
    const stored = (offset: number) => builtIn(kind)?.jobs?.stored(source, offset);
    return async () => {
      const isLast = !this.followed.has(id);
      let part: LogPart | null | undefined = output ? output(from) : await stored(from);
      // Where no live output came, the rest is stored at the end. That fits on only if nothing was missed.
      const whole = output && isLast ? await stored(0) : null;
      const live = whole && output?.(0).bytes;
      if (live && whole.end === whole.bytes.length && live.equals(whole.bytes.subarray(0, live.length))) {
        part = { bytes: whole.bytes.subarray(from), end: whole.end };
      }
      if (!part) throw new Error(`the log of ${id} is gone: ${kind} kept it in a file that has been deleted`);
      from = part.end;
      return { bytes: part.bytes, isLast };
    };
  }

  private async check(each: Followed): Promise<void> {
    if (each.ending || each.byUser) return;
    if (!this.daemon.recorder.pane(each.pane) || !(await each.running?.isRunning())) await this.end(each);
  }

  private end(each: Followed): Promise<void> {
    const { pane, job, running } = each;
    const exitCode = async () => {
      for (const ms of EXIT_CODE_WAITS_MS) {
        await sleep(ms);
        const code = (await builtIn(job.kind)?.jobs?.stored(job.source, 0))?.exitCode ?? null;
        if (code !== null || each.byUser) return code;
      }
      return null;
    };
    each.ending ??= exitCode()
      .catch((error) => {
        this.daemon.log(`the exit code of job ${job.id} could not be read`, error);
        return null;
      })
      .then((code) => {
        running?.close?.();
        this.followed.delete(job.id);
        if (this.daemon.stopping) return;
        this.daemon.recorder.recordNews({ type: 'job.ended', pane, job: job.id, exitCode: code, byUser: each.byUser });
      });
    return each.ending;
  }
}
