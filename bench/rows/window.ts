import { setTimeout as sleep } from 'node:timers/promises';
import { Attached, inMs, within } from '../rig/attached.ts';
import { type Benchmark, onBoth } from '../rig/benchmark.ts';
import { median, until } from '../rig/clock.ts';
import { paneName } from '../rig/multiplexer.ts';
import { cpuOf } from '../rig/sandbox.ts';

const TABS = 9;
const PAINTS = 9;
const PAUSE_MS = 250;
/** Long enough for panes to leave the daemon's memory, as most have when the user turns to them. */
const REST_MS = 3000;
/** V8 collects garbage once more some seconds after work has stopped. */
const SETTLE_MS = 15_000;
const IDLE_MS = 5000;

export const window: Benchmark = async (rig) => {
  const { sarkos, tmux } = await onBoth(rig, async (multiplexer) => {
    const panes = Array.from({ length: TABS }, (_, index) => paneName(index));
    await multiplexer.open(...panes);
    for (const [index, pane] of panes.entries()) {
      await multiplexer.type(pane, `seq -f '%g ${`tab${index} `.repeat(14)}' 500; echo end-of-''${index}`);
      await until('the text', async () => (await multiplexer.screen(pane)).includes(`end-of-${index}`));
    }
    const paints: number[] = [];
    for (let round = 0; round < PAINTS; round++) {
      const opened = new Attached(rig, multiplexer, paneName(0));
      paints.push((await opened.shows('end-of-0')) - opened.startedAt);
      // The terminal may still be answering the window's queries.
      await sleep(PAUSE_MS);
      await opened.close();
    }

    const attached = new Attached(rig, multiplexer, paneName(0));
    await attached.shows('end-of-0');
    await sleep(REST_MS);
    const switches: number[] = [];
    for (let round = 1; round <= 3 * TABS; round++) {
      switches.push(await attached.time(`${attached.prefix}n`, `end-of-${round % TABS}`));
      await sleep(PAUSE_MS);
    }

    await sleep(SETTLE_MS);
    const pids = multiplexer.box.pids();
    const before = cpuOf(pids);
    await sleep(IDLE_MS);
    return { paint: median(paints), switch: median(switches), idle: ((cpuOf(pids) - before) * 1000) / IDLE_MS };
  });
  return [
    { work: 'first paint', ...within(200, sarkos.paint, tmux.paint) },
    { work: 'tab switch', ...within(16, sarkos.switch, tmux.switch) },
    {
      work: 'CPU a second, idle window',
      sarkos: inMs(sarkos.idle),
      tmux: inMs(tmux.idle),
      goal: 'under 1 ms',
      met: sarkos.idle < 1,
    },
  ];
};
