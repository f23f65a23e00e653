import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Event, eventTypes, streamTypes } from '../../../journal/events.ts';
import { CONTROL, paneOf, streamOf } from '../../../journal/keys.ts';
import { merge } from '../../../journal/merge.ts';
import type { Reader } from '../../../journal/reader.ts';
import { trimmedIn } from '../../../journal/retained.ts';
import { knownPane } from '../../../projector/views.ts';
import type { Point } from '../../../protocol/requests.ts';
import { findDaemon } from '../../connect.ts';
import { jsonOf, usageError } from '../print.ts';
import { describeEvent, plainEvent } from './describe.ts';
import { manifestAt, withJournal } from './read.ts';

export type InspectOptions = { pane?: string; type?: string; since?: Point; follow?: boolean; json?: boolean };

const RECONNECT_MS = 300;
const FLUSH_CHARACTERS = 32 << 10;

/** The stored events after `after`, in order. What was deleted on purpose is not a gap. */
async function storedEvents(reader: Reader, panes: string[], after: number): Promise<AsyncIterable<Event>> {
  const streams: AsyncIterable<Event>[] = [];
  for (const range of [CONTROL, ...panes.map(streamOf)])
    streams.push(reader.events(range, Math.max(after, await trimmedIn(reader, range))));
  return merge(streams, (a, b) => a.seq - b.seq);
}

export async function inspect({ pane: wanted, type, since, follow, json }: InspectOptions): Promise<void> {
  const isWanted = (name: string) => !type || `${name}.`.startsWith(`${type}.`);
  if (!eventTypes.some(isWanted))
    throw usageError(`there is no event type "${type}": the types are ${eventTypes.join(', ')}`);
  let pane: string | undefined;
  let last = since && 'seq' in since ? Math.max(0, since.seq - 1) : 0;
  let count = 0;
  let text = '';

  const add = (event: Event) => {
    if (event.seq <= last) return;
    last = event.seq;
    const elsewhere = pane && !('pane' in event && event.pane === pane);
    if (elsewhere || !isWanted(event.type) || (since && 'time' in since && event.time < since.time)) return;
    const line = json ? jsonOf(plainEvent(event), 0) : describeEvent(event);
    text += json && !follow ? `${count++ ? ',' : '['}\n${line}` : `${line}\n`;
  };
  const flush = async () => {
    const written = process.stdout.write(text);
    text = '';
    if (!written) await once(process.stdout, 'drain');
  };
  const catchUp = () =>
    withJournal(async (reader) => {
      pane ??= wanted && knownPane(await manifestAt(reader), wanted);
      const all = [...(await reader.tails()).keys()].filter((range) => range.startsWith('o/')).map(paneOf);
      const panes = streamTypes.some(isWanted) ? all.filter((each) => !pane || each === pane) : [];
      for await (const event of await storedEvents(reader, panes, last)) {
        add(event);
        if (text.length >= FLUSH_CHARACTERS) await flush();
      }
      if (json && !follow) text += count ? '\n]\n' : '[]\n';
      await flush();
    });

  await catchUp();
  for (; follow; await sleep(RECONNECT_MS)) {
    const client = await findDaemon();
    if (!client) continue;
    // Subscribed first, so that nothing falls between what is stored and what is live.
    let early: Event[] | null = [];
    const { ended } = client.subscribe('events', {}, (event) => {
      if (early) return void early.push(event);
      add(event);
      void flush();
    });
    const over = Promise.allSettled([ended]);
    await catchUp();
    for (const event of early) add(event);
    early = null;
    await Promise.all([flush(), over]);
    client.close();
  }
}
