import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { absent } from '../../platform/files.ts';
import type { Env, Processes } from '../../platform/processes.ts';
import { readRecords } from '../lines.ts';

export const sessionFolder = (env: Env, cwd: string, id: string): string =>
  resolve(cwd, env.COPILOT_HOME || join(env.HOME ?? homedir(), '.copilot'), 'session-state', id);

/** The conversations that a process has open, from the paths of its open files. */
export const heldIn = (paths: string[]): string[] =>
  paths.flatMap((path) => /\/session-state\/([\w-]+)\/inuse\.\d+\.hold$/.exec(path)?.[1] ?? []);

/** A kill leaves the lock behind, so its process has to be seen to hold it. */
export async function liveProcess(folder: string, id: string, processes: Processes): Promise<string | null> {
  for (const name of (await readdir(folder).catch(absent)) ?? []) {
    const pid = Number(/^inuse\.(\d+)\.hold$/.exec(name)?.[1]);
    if (pid && heldIn(await processes.openFiles(pid)).includes(id)) return `process ${pid}`;
  }
  return null;
}

const Event = z.object({ type: z.string(), timestamp: z.string(), data: z.looseObject({}) });
const WANTED = /^\{"type":"(user\.message|abort|assistant\.turn_|permission\.|tool\.execution_|session\.)/;

/** A fold over a conversation's events, which reads only what is new. */
export class Transcript {
  readonly path: string;
  prompted = false;
  activity: 'idle' | 'running' | 'waiting' = 'idle';
  allowsAll = false;
  hasObjective = false;
  readonly schedules = new Set<unknown>();
  /** The time of the last event that was read. */
  changedAt = 0;
  private offset = 0;

  constructor(folder: string) {
    this.path = join(folder, 'events.jsonl');
  }

  async read(): Promise<this> {
    this.offset = await readRecords(
      this.path,
      WANTED,
      (record) => this.note(Event.safeParse(record).data),
      this.offset,
    );
    return this;
  }

  private note(event: z.infer<typeof Event> | undefined): void {
    if (!event) return;
    this.changedAt = Date.parse(event.timestamp);
    switch (event.type) {
      case 'user.message':
        this.prompted = true;
        break;
      case 'assistant.turn_start':
        this.activity = 'running';
        break;
      case 'permission.completed':
      case 'tool.execution_complete':
        if (this.activity === 'waiting') this.activity = 'running';
        break;
      case 'permission.requested':
        this.activity = 'waiting';
        break;
      case 'tool.execution_start':
        if (event.data.toolName === 'ask_user') this.activity = 'waiting';
        break;
      case 'assistant.turn_end':
      case 'abort':
      case 'session.error':
      case 'session.resume':
      case 'session.shutdown':
        this.activity = 'idle';
        break;
      case 'session.permissions_changed':
        this.allowsAll = event.data.allowAllPermissions === true;
        break;
      case 'session.autopilot_objective_changed':
        this.hasObjective = event.data.status === 'active';
        break;
      case 'session.schedule_created':
        this.schedules.add(event.data.id);
        break;
      case 'session.schedule_cancelled':
        this.schedules.delete(event.data.id);
    }
  }
}
