import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { absent } from '../../platform/files.ts';
import type { Env } from '../../platform/processes.ts';
import type { Transcripts } from '../steps.ts';
import { configFolder, findTranscript } from './files.ts';
import { decoderFor, WANTED } from './steps.ts';

export function transcripts(id: string, cwd: string, env: Env): Transcripts {
  const decoder = decoderFor(id);
  let own: string | null = null;
  return {
    wanted: WANTED,
    decoder: () => decoder,
    async list() {
      own ??= await findTranscript(configFolder(env, cwd), cwd, id);
      if (!own) return [];
      const folder = join(dirname(own), id, 'subagents');
      const names = (await readdir(folder, { recursive: true }).catch(absent)) ?? [];
      const subagents = names.sort().flatMap((name) => {
        const subagent = /^agent-(.+)\.jsonl$/.exec(basename(name))?.[1];
        return subagent ? [{ path: join(folder, name), subagent }] : [];
      });
      return [{ path: own, subagent: null }, ...subagents];
    },
  };
}
