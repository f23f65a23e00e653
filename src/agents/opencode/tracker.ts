import { rmSync } from 'node:fs';
import * as z from 'zod';
import type { Subject, Tracker } from '../agent.ts';
import { oneOf, SessionId } from '../identity.ts';
import { readJson } from '../lines.ts';

const View = z.object({
  sessionId: SessionId.nullable(),
  activity: z.enum(['idle', 'running', 'waiting']),
  cwd: z.string(),
});

/** The plugin adds its process's id to this path. */
export const viewPrefix = (sideFile: string): string => `${sideFile}.opencode`;

/** Reads the file that Sarkos's plugin keeps. OpenCode makes a conversation only with its first prompt. */
export function track({ process, sideFile }: Subject): Tracker {
  const path = `${viewPrefix(sideFile)}.${process.pid}`;
  let view: z.infer<typeof View> | undefined;
  return {
    async identify(title) {
      view = await readJson(path, View);
      if (!view) return { identity: oneOf([]), source: 'the silence of its plugin' };
      const { sessionId, cwd } = view;
      const name = /^OC \| (.*)/.exec(title)?.[1] ?? '';
      return {
        identity: { sessionId, candidates: null, saved: sessionId !== null, title: name },
        source: 'its plugin',
        cwd,
      };
    },
    activity: () => view?.activity,
    lastWord: () => 'mute',
    close: () => rmSync(path, { force: true }),
  };
}
