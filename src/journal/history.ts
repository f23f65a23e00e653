import type { PastConversation } from './events.ts';
import { ARCHIVE, CONTROL } from './keys.ts';
import type { Reader } from './reader.ts';

/** The conversations that have left the manifest. */
export async function readArchive(reader: Reader): Promise<PastConversation[]> {
  const conversations: PastConversation[] = [];
  for await (const event of reader.events(ARCHIVE)) {
    if (event.type === 'history.archived') conversations.push(...event.conversations);
  }
  return conversations;
}

/** The sequence number that a point stands for: for a time, that of the last control event at or before it. */
export async function seqAt(
  reader: Reader,
  point: { seq: number } | { time: number },
  trimmed: number,
  last: number,
): Promise<number> {
  let seq = 0;
  if ('seq' in point) seq = point.seq;
  else for await (const event of reader.events(CONTROL, trimmed)) if (event.time <= point.time) seq = event.seq;
  if (!seq || seq < trimmed) throw new Error('the journal does not reach back that far');
  if (seq > last) throw new Error(`the journal ends at event ${last}`);
  return seq;
}
