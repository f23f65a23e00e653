import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { absent } from '../../platform/files.ts';
import type { Env } from '../../platform/processes.ts';
import { readRecords } from '../lines.ts';
import type { Transcript, Transcripts } from '../steps.ts';
import { codexHome, daysAround, findRollout } from './files.ts';
import { rolloutDecoder, WANTED } from './steps.ts';

const Origin = z.object({
  payload: z.object({ id: z.string(), parent_thread_id: z.string().nullish(), agent_nickname: z.string().nullish() }),
});
type Origin = z.infer<typeof Origin>['payload'];

async function readOrigin(path: string): Promise<Origin | undefined> {
  let origin: Origin | undefined;
  await readRecords(path, /./, (record) => {
    origin = Origin.safeParse(record).data?.payload;
    return true;
  });
  return origin;
}

/** A subagent's rollout names its parent, and is filed under the local date on which it was spawned. */
export function transcripts(id: string, cwd: string, env: Env): Transcripts {
  const home = codexHome(env, cwd);
  const spawnDays = new Set<string>();
  const examined = new Set<string>();
  const family = new Set([id]);
  const subagents: Transcript[] = [];
  let own: string | null = null;

  async function searchDay(day: string): Promise<void> {
    const folder = join(home, 'sessions', day);
    const names = ((await readdir(folder).catch(absent)) ?? []).filter((name) => name.endsWith('.jsonl'));
    // Names sort by time, so a parent comes before its children.
    for (const path of names.sort().map((name) => join(folder, name))) {
      const origin = examined.has(path) ? undefined : await readOrigin(path);
      if (!origin) continue;
      examined.add(path);
      if (!family.has(origin.parent_thread_id ?? '')) continue;
      family.add(origin.id);
      subagents.push({ path, subagent: origin.agent_nickname ?? origin.id });
    }
  }

  return {
    wanted: WANTED,
    decoder() {
      const decode = rolloutDecoder();
      return (record) => {
        const steps = decode(record);
        for (const step of steps) {
          if (step.type !== 'tool' || step.name !== 'spawn_agent') continue;
          for (const day of daysAround(step.time)) spawnDays.add(day);
        }
        return steps;
      };
    },
    async list() {
      own ??= await findRollout(home, id);
      for (const day of [...spawnDays].sort()) await searchDay(day);
      return own ? [{ path: own, subagent: null }, ...subagents] : [];
    },
  };
}
