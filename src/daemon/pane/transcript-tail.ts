import { type FSWatcher, watch } from 'node:fs';
import { Follower } from '../../agents/follow.ts';
import { Progress } from '../../agents/progress.ts';
import type { Conversation } from '../../journal/events.ts';
import type { Sighted } from '../jobs/jobs.ts';

/** Of what a transcript held before, only this much is read: enough for a turn that began before it was found. */
const LOOK_BACK_BYTES = 1 << 20;

type TailListener = { changed(): void; job(job: Sighted): Promise<void>; failed(error: unknown): void };

/** Reads what an agent adds to one conversation's transcripts. No hook runs, so a tool call is never delayed. */
export class TranscriptTail {
  readonly progress = new Progress();
  private follower: Promise<Follower | null>;
  private watcher: FSWatcher | null | undefined;
  private reading: Promise<void> | null = null;
  private readonly jobs: Sighted[] = [];
  private again = false;

  /** What is dated before `since` was done by an earlier process. */
  constructor(
    readonly conversation: Conversation,
    private readonly since: number,
    private readonly listener: TailListener,
  ) {
    this.follower = Follower.open(conversation, LOOK_BACK_BYTES);
  }

  /** Never rejects. */
  read(): Promise<void> {
    this.again = true;
    this.reading ??= this.catchUp()
      .catch(this.listener.failed)
      .finally(() => {
        this.reading = null;
      });
    return this.reading;
  }

  close(): void {
    this.watcher?.close();
    this.watcher = null;
  }

  private async catchUp(): Promise<void> {
    for (let follower = await this.follower; follower && this.again; follower = await this.follower) {
      this.again = false;
      const { jobs } = this;
      const intact = await follower.read((step, subagent, { path, offset }) => {
        const isNew = 'time' in step && step.time >= this.since;
        if (step.type === 'job') jobs.push({ ...step, transcript: path, offset, isNew });
        else if (isNew) this.progress.take(step, subagent);
      });
      // One that fails stays, and is tried again at the next reading.
      for (; jobs[0]; jobs.shift()) await this.listener.job(jobs[0]);
      if (!intact) this.follower = Follower.open(this.conversation, LOOK_BACK_BYTES);
      const [own] = follower.paths;
      if (!own || this.watcher !== undefined) continue;
      // Set first, so that a watch that cannot be had is not tried again. Looks still read the file.
      this.watcher = null;
      this.watcher = watch(own, this.listener.changed).on('error', this.listener.failed);
      this.again = true;
    }
  }
}
