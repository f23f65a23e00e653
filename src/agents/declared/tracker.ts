import type { Tracker } from '../agent.ts';
import { oneOf } from '../identity.ts';

/** Until it reports, an agent that has lived this long is taken to hold the conversation that it was asked for. */
const ACCEPTED_MS = 3000;

/** The id in a command line that begins as the declared resume does. */
function idIn(resume: string[], args: string[]): string | null {
  const at = resume.findIndex((word) => word.includes('{id}'));
  const [before = '', after = ''] = resume[at]?.split('{id}') ?? [];
  const id = args[at]?.slice(before.length, after ? -after.length : undefined) ?? '';
  // With no word of its own around it, an id cannot be told from a prompt.
  const fits = resume.join() !== '{id}' && resume.every((word, index) => word.split('{id}').join(id) === args[index]);
  return fits && /^[\w/]\S*$/.test(id) ? id : null;
}

export function track(resume: string[], args: string[]): Tracker {
  const seenAt = performance.now();
  let reported: string | null = null;
  return {
    hear({ sessionId }) {
      reported = sessionId;
    },
    async identify() {
      const sessionId = reported ?? (performance.now() - seenAt > ACCEPTED_MS ? idIn(resume, args) : null);
      if (!sessionId) return { identity: oneOf([]), source: 'its silence' };
      return {
        identity: { sessionId, candidates: null, saved: true, title: '' },
        source: reported ? 'its report' : 'its command line',
      };
    },
    activity: () => undefined,
    lastWord: () => 'mute',
  };
}
