import { open, readFile } from 'node:fs/promises';
import type * as z from 'zod';
import { absent, parseJson } from '../platform/files.ts';

const CHUNK_BYTES = 256 << 10;
/** A longer line, such as one that holds an image, is passed over. */
const MAX_LINE_BYTES = 8 << 20;

export async function readJson<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  return schema.safeParse(parseJson(await readFile(path, 'utf8').catch(absent))).data;
}

/**
 * Reads the whole lines of a file from a byte offset, in constant memory, and returns the offset after the last.
 * Only a line whose text matches `wanted` is visited. `visit` can stop the reading by returning true.
 */
export async function readLines(
  path: string,
  wanted: RegExp,
  visit: (line: Buffer) => unknown,
  offset = 0,
): Promise<number> {
  const file = await open(path).catch(absent);
  if (!file) return offset;
  try {
    let done = offset;
    let parts: Buffer[] = [];
    let length = 0;
    for await (const chunk of file.createReadStream({ start: offset, highWaterMark: CHUNK_BYTES, autoClose: false })) {
      for (let rest = chunk as Buffer; rest.length; ) {
        const end = rest.indexOf(0x0a) + 1 || rest.length;
        length += end;
        if (length <= MAX_LINE_BYTES) parts.push(rest.subarray(0, end));
        const complete = rest[end - 1] === 0x0a;
        rest = rest.subarray(end);
        if (!complete) continue;
        const line = length <= MAX_LINE_BYTES ? Buffer.concat(parts) : Buffer.alloc(0);
        done += length;
        parts = [];
        length = 0;
        if (wanted.test(line.toString('latin1')) && visit(line) === true) return done;
      }
    }
    return done;
  } finally {
    await file.close();
  }
}

/** `readLines` for a file of JSON Lines. */
export const readRecords = (
  path: string,
  wanted: RegExp,
  visit: (record: unknown) => unknown,
  offset = 0,
): Promise<number> => readLines(path, wanted, (line) => visit(parseJson(line.toString())), offset);
