import { readFile } from 'node:fs/promises';
import { absent } from '../../platform/files.ts';
import type { Subject, Tracker } from '../agent.ts';
import { oneOf } from '../identity.ts';
import { heldIn, sessionFolder, Transcript } from './files.ts';

const FOREGROUND = /^\S+ \[INFO\] Registering foreground session: (\S+)$/gm;

/** Copilot CLI holds a lock for each conversation that it has open. Where there are several, its log names the one shown. */
export function track({ process, env, launch, processes }: Subject): Tracker {
  let current: { id: string; transcript: Transcript; cwd: string } | undefined;

  async function shownAmong(held: string[], files: string[]): Promise<string | undefined> {
    const log = files.find((path) => path.endsWith(`-${process.pid}.log`));
    const text = (log && (await readFile(log, 'utf8').catch(absent))) ?? '';
    const last = [...text.matchAll(FOREGROUND)].at(-1)?.[1];
    return held.find((id) => id === last);
  }

  return {
    async identify(title) {
      const files = await processes.openFiles(process.pid);
      const held = heldIn(files);
      // It lets go of its locks as it leaves.
      if (!held.length && current) return null;
      const id = held.length === 1 ? held[0] : await shownAmong(held, files);
      if (!id) {
        current = undefined;
        return { identity: oneOf(held), source: 'its locks' };
      }
      if (current?.id !== id) {
        const cwd = (await processes.cwd(process.pid)) ?? launch.cwd;
        current = { id, cwd, transcript: new Transcript(sessionFolder(env, launch.cwd, id)) };
      }
      const { prompted } = await current.transcript.read();
      const name = /^(.*) - GitHub Copilot$/.exec(title)?.[1] ?? '';
      return {
        identity: { sessionId: id, candidates: null, saved: prompted, title: name },
        source: held.length === 1 ? 'its lock' : 'its log',
        cwd: current.cwd,
      };
    },
    // It takes its lock well before it draws, and sets the title once it has.
    activity: (title) => (title.endsWith('GitHub Copilot') ? current?.transcript.activity : undefined),
    lastWord: () => 'mute',
  };
}
