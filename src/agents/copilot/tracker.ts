import { stat } from 'node:fs/promises';
import { absent } from '../../platform/files.ts';
import type { Subject, Tracker } from '../agent.ts';
import { oneOf } from '../identity.ts';
import { readLines } from '../lines.ts';
import { heldIn, sessionFolder, Transcript } from './files.ts';

const FOREGROUND = /^\S+ \[INFO\] Registering foreground session: (\S+)$/m;

/**
 * Copilot CLI's log names the conversation on screen. Its locks do not: it keeps them for conversations in the
 * background, and takes none for a resumed one until that changes.
 */
export function track({ process, env, launch, processes }: Subject): Tracker {
  const seenAt = Date.now();
  let current: { id: string; transcript: Transcript; cwd: string } | undefined;
  let log: { path: string; offset: number; id?: string } | undefined;

  async function shown(): Promise<string | undefined> {
    const path =
      log?.path ?? (await processes.openFiles(process.pid)).find((each) => each.endsWith(`-${process.pid}.log`));
    const size = path && (await stat(path).catch(absent))?.size;
    if (!path || !size) {
      log = undefined;
      return undefined;
    }
    const seen: NonNullable<typeof log> = log && log.offset <= size ? log : { path, offset: 0 };
    const note = (line: Buffer) => {
      // It masks whatever looks like one of its secrets, even inside an id.
      seen.id = FOREGROUND.exec(line.toString())?.[1]?.match(/^[\w-]+$/)?.[0];
    };
    log = seen;
    if (size > seen.offset) seen.offset = await readLines(path, FOREGROUND, note, seen.offset);
    return log?.id;
  }

  return {
    async identify(title) {
      const id = await shown();
      if (!id) {
        current = undefined;
        return { identity: oneOf(heldIn(await processes.openFiles(process.pid))), source: 'its locks' };
      }
      if (current?.id !== id) {
        const cwd = (await processes.cwd(process.pid)) ?? launch.cwd;
        current = { id, cwd, transcript: new Transcript(sessionFolder(env, launch.cwd, id)) };
      }
      const { prompted } = await current.transcript.read();
      const name = /^(.*) - GitHub Copilot$/.exec(title)?.[1] ?? '';
      return {
        identity: { sessionId: id, candidates: null, saved: prompted, title: name },
        source: 'its log',
        cwd: current.cwd,
      };
    },
    activity(title) {
      // It names a conversation before it has drawn it.
      if (!current || !title.endsWith('GitHub Copilot')) return undefined;
      // A turn that a kill cut off stays open in the transcript until the next prompt.
      return current.transcript.changedAt < seenAt ? 'idle' : current.transcript.activity;
    },
    lastWord: () => 'mute',
  };
}
