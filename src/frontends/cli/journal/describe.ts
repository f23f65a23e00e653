import type { Event } from '../../../journal/events.ts';
import { localTime } from '../../../platform/time.ts';
import { fieldsOf } from '../../../projector/explain.ts';
import { printable } from '../../../projector/printable.ts';

const SHOWN_BYTES = 120;

/** An event on one line, harmless to print. */
export function describeEvent(event: Event): string {
  const { seq, time, type, pane = '' } = event as Event & { pane?: string };
  const details =
    event.type === 'output'
      ? `${event.data.length} bytes: ${Buffer.from(event.data.subarray(0, SHOWN_BYTES))}${event.data.length > SHOWN_BYTES ? '…' : ''}`
      : fieldsOf(event);
  return printable(
    `${String(seq).padStart(7)}  ${localTime(time)}  ${pane.padEnd(4)} ${type.padEnd(17)} ${details}`,
  ).trimEnd();
}

/** An event for JSON, where output is base64 because it need not be text. */
export const plainEvent = (event: Event): object =>
  event.type === 'output' ? { ...event, data: Buffer.from(event.data).toString('base64') } : event;
