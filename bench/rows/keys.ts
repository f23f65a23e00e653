import { setTimeout as sleep } from 'node:timers/promises';
import { Attached, inMs, within } from '../rig/attached.ts';
import { type Benchmark, compare, onBoth } from '../rig/benchmark.ts';
import { median, until } from '../rig/clock.ts';
import { logOf } from '../rig/log.ts';
import { paneName } from '../rig/multiplexer.ts';
import { ioOf } from '../rig/sandbox.ts';

const KEYS = 300;
const KEY_PAUSE_MS = 15;
const LINE_KEYS = 50;
const FLOODS = 4;
const INTERRUPTS = 7;
const FLOOD_MS = 600;
/** A flood that nothing stops ends by itself, after 2 GB or a minute. */
const FLOOD = `echo >> flooding; timeout --foreground 60 cat $(yes log | head -n 1000)`;

async function echoes(attached: Attached): Promise<number[]> {
  const times: number[] = [];
  for (let key = 0; key < KEYS; key++) {
    if (key % LINE_KEYS === 0) await attached.time(`\x15#${key}:`, `#${key}:`);
    await sleep(KEY_PAUSE_MS);
    times.push(await attached.time('x', `:${'x'.repeat((key % LINE_KEYS) + 1)}`));
  }
  await attached.time('\x15#done', '#done');
  return times.sort((a, b) => a - b);
}

export const keys: Benchmark = async (rig) => {
  const { sarkos, tmux } = await onBoth(rig, async (multiplexer) => {
    const { box } = multiplexer;
    box.write('log', logOf(18_000));
    const others = Array.from({ length: FLOODS }, (_, index) => paneName(index + 1));
    await multiplexer.open(paneName(0), ...others);
    const attached = new Attached(rig, multiplexer, paneName(0));
    await multiplexer.type(paneName(0), `PS1='prompt-$round> '`);
    await attached.shows('prompt->');
    const idle = median(await echoes(attached));

    const interrupts: number[] = [];
    for (let round = 1; round <= INTERRUPTS; round++) {
      await multiplexer.type(paneName(0), `\x15round=${round}; ${FLOOD}`);
      await until('the flood', () => box.lines('flooding').length === round);
      await sleep(FLOOD_MS);
      interrupts.push(await attached.time('\x03', `prompt-${round}>`));
    }

    for (const pane of others) await multiplexer.type(pane, `${FLOOD}; echo >> ended`);
    await until('the floods', () => box.lines('flooding').length === INTERRUPTS + FLOODS);
    const [before, start] = [ioOf(box.named('cat'), 'wchar'), performance.now()];
    const times = await echoes(attached);
    const rate = (ioOf(box.named('cat'), 'wchar') - before) / (performance.now() - start) / 1000;
    const busy = times[Math.ceil(KEYS * 0.99) - 1] ?? Number.NaN;
    if (box.lines('ended').length) throw new Error('a flood ended before the last key');
    return { idle, busy, typical: median(times), rate, interrupt: median(interrupts) };
  });
  return [
    {
      work: 'key echo, idle, median',
      ...within(2, sarkos.idle, tmux.idle),
      goal: "3 times tmux's",
      met: sarkos.idle <= 3 * tmux.idle,
    },
    { work: `key echo, ${FLOODS} floods, median`, sarkos: inMs(sarkos.typical), tmux: inMs(tmux.typical) },
    {
      work: `key echo, ${FLOODS} floods, 99th percentile`,
      ...compare({ sarkos: sarkos.busy, tmux: tmux.busy }, 2, inMs),
    },
    {
      work: 'those floods, while typing',
      sarkos: `${sarkos.rate.toFixed(0)} MB/s`,
      tmux: `${tmux.rate.toFixed(0)} MB/s`,
    },
    { work: 'Ctrl-C in a flood, to the prompt', ...within(100, sarkos.interrupt, tmux.interrupt) },
  ];
};
