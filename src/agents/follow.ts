import { stat } from 'node:fs/promises';
import type { Conversation } from '../journal/events.ts';
import { absent } from '../platform/files.ts';
import { builtIn } from './index.ts';
import { readRecords } from './lines.ts';
import type { Decoder, Step, Transcript, Transcripts } from './steps.ts';

/** `after` is a place in a file from before the step. */
type Visit = (step: Step, subagent: string | null, after: { path: string; offset: number }) => void;
type Place = { decode: Decoder; inode: number; size: number; offset: number };

/** Reads a conversation's files, each from where the last reading ended. */
export class Follower {
  private readonly places = new Map<string, Place>();

  private constructor(
    private readonly transcripts: Transcripts,
    private readonly lookBack: number,
  ) {}

  /** The files read so far, the conversation's own first. */
  get paths(): string[] {
    return [...this.places.keys()];
  }

  /**
   * Null where the conversation is not identified, or its agent's transcripts cannot be read. Of a file that is longer
   * than `lookBack` bytes when it is found, the start is passed over.
   */
  static async open({ kind, sessionId, launch }: Conversation, lookBack = Infinity): Promise<Follower | null> {
    const agent = builtIn(kind);
    if (!sessionId || !agent?.transcripts) return null;
    return new Follower(
      await agent.transcripts(sessionId, launch.cwd, { HOME: process.env.HOME, ...launch.env }),
      lookBack,
    );
  }

  /** Visits what is new. False if a file was replaced or cut short, which voids what was visited before. */
  async read(visit: Visit): Promise<boolean> {
    const done = new Set<string>();
    for (;;) {
      const due = (await this.transcripts.list()).filter(({ path }) => !done.has(path));
      if (!due.length) return true;
      for (const transcript of due) {
        done.add(transcript.path);
        if (!(await this.readFile(transcript, visit))) return false;
      }
    }
  }

  private async readFile({ path, subagent }: Transcript, visit: Visit): Promise<boolean> {
    const stats = await stat(path).catch(absent);
    if (!stats) return true;
    if (!stats.isFile()) throw new Error(`${path} is not a file`);
    const offset = Math.max(0, stats.size - this.lookBack);
    const place = this.places.get(path) ?? { decode: this.transcripts.decoder(), inode: stats.ino, size: 0, offset };
    this.places.set(path, place);
    if (stats.ino !== place.inode || stats.size < place.size) return false;
    if (stats.size === place.size) return true;
    const after = { path, offset: place.offset };
    const take = (record: unknown) => {
      for (const step of place.decode(record)) visit(step, subagent, after);
    };
    place.offset = await readRecords(path, this.transcripts.wanted, take, place.offset);
    place.size = Math.max(stats.size, place.offset);
    return true;
  }
}
