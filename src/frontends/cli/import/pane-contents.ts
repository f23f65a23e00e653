import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { messageOf } from '../../../platform/files.ts';
import { malformed } from './text-file.ts';

const BLOCK = 512;
const MAX_ARCHIVE_BYTES = 1 << 30;

const stringIn = (bytes: Buffer) => bytes.toString().split('\0', 1)[0] ?? '';

/** The plain files of an archive from GNU or BSD tar, which differ in how they give a long name. */
function* filesIn(tar: Buffer): Generator<[string, Buffer]> {
  let longName: string | undefined;
  for (let at = 0; tar[at]; ) {
    const field = (from: number, length: number) => stringIn(tar.subarray(at + from, at + from + length));
    const size = Number.parseInt(field(124, 12), 8);
    if (!(size >= 0 && at + BLOCK + size <= tar.length)) throw new Error('it is cut short, or no tar archive');
    const body = tar.subarray(at + BLOCK, at + BLOCK + size);
    const type = field(156, 1);
    const prefix = field(257, 6) === 'ustar' ? field(345, 155) : '';
    if (type === '0' || type === '') yield [longName ?? `${prefix}/${field(0, 100)}`, body];
    if (type === 'x') longName = /^\d+ path=(.*)$/m.exec(body.toString())?.[1];
    else longName = type === 'L' ? stringIn(body) : undefined;
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
  }
}

/** Each pane's saved text, by `session:window.pane`. Nothing is unpacked to the disk. */
export function readContents(path: string): Map<string, Buffer> {
  try {
    const tar = gunzipSync(readFileSync(path), { maxOutputLength: MAX_ARCHIVE_BYTES });
    return new Map([...filesIn(tar)].map(([name, body]) => [name.replace(/^.*?pane_contents\/+pane-/, ''), body]));
  } catch (error) {
    throw malformed(path, `it cannot be unpacked (${messageOf(error)}): move it away to go without the panes' text`);
  }
}

/** The last whole lines that fit in so many bytes. */
export function lastLines(text: Buffer, bytes: number): Buffer {
  if (text.length <= bytes) return text;
  const cut = text.length - bytes;
  return text.subarray(text.subarray(0, -1).indexOf('\n', cut) + 1 || cut);
}
