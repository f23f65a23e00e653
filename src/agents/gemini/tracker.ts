import { rmSync } from 'node:fs';
import type { Activity } from '../../journal/events.ts';
import type { Subject, Tracker } from '../agent.ts';
import { oneOf } from '../identity.ts';
import { askedFor } from './arguments.ts';
import { type Chat, changedAt, readChat, readChats } from './chats.ts';

/** The two writes were seen up to 25 ms apart. */
const NEAR_MS = 500;
const MARKS: Record<string, Activity> = { '◇': 'idle', '✦': 'running', '⏲': 'running', '✋': 'waiting' };

export const stampOf = (sideFile: string): string => `${sideFile}.gemini`;

/**
 * Nothing that Gemini CLI writes ties a conversation to a process, and it takes hooks only from settings files.
 * But whenever it opens a conversation, it writes both that transcript and the system prompt, which goes to a file of
 * the pane's own: the stamp. So the pane's conversation is the one that was opened at the time of the stamp.
 */
export function track({ process, args, env, launch, processes, sideFile }: Subject): Tracker {
  const stamp = stampOf(sideFile);
  const seenAt = Date.now();
  let settled = { stampedAt: seenAt, chats: [] as Chat[] };
  /** What it was doing when a stamp was first seen. A prompt may follow before that stamp has settled. */
  let first = { stampedAt: 0, isBusy: false };
  let wasBusy = false;
  let cwd = launch.cwd;
  let readAt = 0;

  /** One that it runs as a tool inherits the stamp. Its own child is only the program under the launcher. */
  const runsAnother = async () =>
    (await processes.descendants(process.pid)).some(
      ({ ppid, argv }) => ppid !== process.pid && argv.slice(0, 3).some((word) => /(^|\/)gemini(\.js)?$/.test(word)),
    );

  async function openedAt(stampedAt: number, isBusy: boolean): Promise<Chat[]> {
    const before = settled.chats;
    if (before.length && (await runsAnother())) return before;
    cwd = (await processes.cwd(process.pid)) ?? cwd;
    const from = before.length ? stampedAt - NEAR_MS : Math.min(seenAt, stampedAt - NEAR_MS);
    const changed = await readChats(env, cwd, from);
    const since = (time: number) =>
      changed.filter(({ openings }) => openings.some((at) => at >= time && at <= stampedAt + NEAR_MS));
    const near = since(stampedAt - NEAR_MS);
    if (!before.length) {
      const asked = since(from).filter(({ id }) => id === askedFor(args));
      return [asked, near, since(from)].find(({ length }) => length) ?? [];
    }
    // A change of mode or of tools renews the stamp too, and opens nothing.
    if (!near.length) return before;
    // In a turn, it may have been one that ran as a tool and has gone.
    return isBusy ? [...near, ...before] : near;
  }

  return {
    async identify(title) {
      const now = Date.now();
      const stampedAt = await changedAt(stamp);
      const isBusy = (MARKS[title.charAt(0)] ?? 'idle') !== 'idle';
      let { chats } = settled;
      if (stampedAt > settled.stampedAt) {
        if (stampedAt > first.stampedAt + NEAR_MS) first = { stampedAt, isBusy: isBusy || wasBusy };
        chats = await openedAt(stampedAt, first.isBusy);
        if (now > stampedAt + NEAR_MS) settled = { stampedAt, chats };
      }
      wasBusy = isBusy;
      const source = 'the time at which it opened its transcript';
      const ids = [...new Set(chats.map(({ id }) => id))];
      const [chat] = chats;
      if (!chat || ids.length > 1) return { identity: oneOf(ids), source };
      if (!chat.prompted && (await changedAt(chat.path)) >= readAt - NEAR_MS) {
        chat.prompted = (await readChat(chat.path)).prompted;
        readAt = now;
      }
      return {
        identity: { sessionId: chat.id, candidates: null, saved: chat.prompted, title: chat.summary },
        source,
        cwd,
      };
    },

    activity(title) {
      const activity = MARKS[title.charAt(0)];
      // It is not ready until it has a conversation, whatever its title says.
      return activity === 'idle' && !settled.chats.length ? undefined : activity;
    },
    lastWord: () => 'mute',
    close: () => rmSync(stamp, { force: true }),
  };
}
