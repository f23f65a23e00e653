import { createCipheriv } from 'node:crypto';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Attached, inMs } from '../rig/attached.ts';
import { type Benchmark, compare, inSeconds, onBoth, type Rig, type Row } from '../rig/benchmark.ts';
import { median, seconds, until } from '../rig/clock.ts';
import { logOf } from '../rig/log.ts';
import { HISTORY_LINES, type Multiplexer, paneName, SIZE } from '../rig/multiplexer.ts';
import { throughput } from '../rig/throughput.ts';

const BYTES = 20e6;
const PASTE_BYTES = 4e6;
const PANE = paneName(0);

function repeated(piece: (at: number) => string): Buffer {
  const pieces: Buffer[] = [];
  for (let length = 0; length < BYTES; length += pieces.at(-1)?.length ?? 0)
    pieces.push(Buffer.from(piece(pieces.length)));
  return Buffer.concat(pieces);
}

const frame = (at: number) =>
  Array.from(
    { length: SIZE.rows },
    (_, y) => `\x1b[${y + 1}H\x1b[38;5;${(at + y) % 256}m${`${at * y} cell `.repeat(30).slice(0, 110)}\x1b[K`,
  ).join('');
const noise = () => createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(BYTES));

const STREAMS: Record<string, () => Buffer> = {
  'one unbroken line': () => repeated((at) => `{"id":${at},"name":"item ${at % 977}"},`),
  'CJK and emoji': () => repeated((at) => `${at} 日本語のログ出力 한국어 기록 中文日志 ✅ 🚀 👩‍💻 café ${at % 89}\n`),
  'progress bars': () => repeated((at) => `\r[${'#'.repeat(at % 60).padEnd(60)}] ${at % 100}% ${at} kB`),
  'full-screen redraws': () => repeated((at) => (at ? frame(at) : '\x1b[?1049h')),
  // It ends by closing whatever string the junk left open, and with a reset.
  'binary junk': () => Buffer.concat([noise(), Buffer.from('\x18\x1b\\\x1bc')]),
};

/** Does something through a window on a pane that has a full history. */
async function inWindow(
  rig: Rig,
  work: string,
  format: typeof inMs,
  use: (attached: Attached, multiplexer: Multiplexer) => Promise<number>,
): Promise<Row> {
  const costs = await onBoth(rig, async (multiplexer) => {
    multiplexer.box.write('log', logOf(HISTORY_LINES));
    await multiplexer.open(PANE);
    const attached = new Attached(rig, multiplexer, PANE);
    await multiplexer.type(PANE, "cat log; echo is''-full");
    await attached.shows('is-full');
    return use(attached, multiplexer);
  });
  return { work, ...compare(costs, undefined, format) };
}

async function paste(attached: Attached, multiplexer: Multiplexer): Promise<number> {
  await multiplexer.type(PANE, `stty raw -echo; echo is''-ready; head -c ${PASTE_BYTES} >/dev/null; echo has''-all`);
  await attached.shows('is-ready');
  return attached.time(`\x1b[200~${'a line of a paste..\r'.repeat(PASTE_BYTES / 20)}\x1b[201~`, 'has-all');
}

async function resize(attached: Attached, multiplexer: Multiplexer): Promise<number> {
  await multiplexer.type(
    PANE,
    `sh -c 'trap "n=\\$((n+1)); echo size-\\$n." WINCH; echo size-""0.; sleep 60 & while :; do wait; done'`,
  );
  await attached.shows('size-0.');
  const times: number[] = [];
  for (let round = 1; round <= 7; round++) {
    await sleep(1200);
    const shown = attached.shows(`size-${round}.`);
    const start = performance.now();
    attached.resize(round % 2 ? 70 : 90);
    times.push((await shown) - start);
  }
  return median(times);
}

function floodPastStalled(attached: Attached, multiplexer: Multiplexer): Promise<number> {
  attached.stall();
  return seconds(async () => {
    await multiplexer.type(PANE, "cat $(yes log | head -n 20); echo the''-end; : >written");
    await until('the end of cat', () => existsSync(multiplexer.box.path('written')));
    await until('the last line', async () => (await multiplexer.screen(PANE)).includes('the-end'));
  });
}

export const wide: Benchmark = async (rig) => {
  const rows: Row[] = [];
  for (const [name, make] of Object.entries(STREAMS)) {
    rows.push(await throughput(rig, { work: `20 MB of ${name}`, bytes: make(), modes: '-echo -icanon -isig -ixon' }));
  }
  return [
    ...rows,
    await inWindow(rig, 'a paste of 4 MB', inMs, paste),
    await inWindow(rig, 'a resize with full history', inMs, resize),
    await inWindow(rig, '22 MB of log past a stalled window', inSeconds, floodPastStalled),
  ];
};
