import { setTimeout as sleep } from 'node:timers/promises';
import { inMs } from '../rig/attached.ts';
import { type Benchmark, inSeconds, type Rig, type Row, withSarkos } from '../rig/benchmark.ts';
import { seconds, until } from '../rig/clock.ts';
import { inMegabytes } from '../rig/cost.ts';
import { logOf } from '../rig/log.ts';
import { paneName, type Sarkos } from '../rig/multiplexer.ts';
import { pssOf } from '../rig/sandbox.ts';

/** A step is not begun if the one before it used more than this. */
const MEMORY_CAP_MB = 3000;
const QUIET_MS = 5000;

const pssOfDaemon = async (sarkos: Sarkos) => inMegabytes(pssOf([await sarkos.pid()]));

const manyPanes = (rig: Rig): Promise<Row[]> =>
  withSarkos(rig, async (sarkos) => {
    const { box } = sarkos;
    const rows: Row[] = [];
    box.write('log', logOf(1000));
    let open = 0;
    for (const count of [100, 300, 1000]) {
      if (pssOf(box.pids()) > MEMORY_CAP_MB) throw new Error(`${open} panes took over ${MEMORY_CAP_MB} MB`);
      const added = Array.from({ length: count - open }, (_, at) => paneName(open + at));
      await sarkos.open(...added);
      for (const pane of added) await sarkos.type(pane, 'cat log');
      open = count;
      await sleep(QUIET_MS);
      const [pss, ls] = [await pssOfDaemon(sarkos), await seconds(() => sarkos.run('ls'))];
      await box.killAll();
      const restore = await seconds(() =>
        sarkos.run('start').then(() => until('the shells', () => box.shells().length >= count)),
      );
      rows.push({
        work: `${count} panes: restore, PSS, ls`,
        sarkos: `${inSeconds(restore)}, ${pss}, ${inMs(1000 * ls)}`,
      });
    }
    return rows;
  });

const longHistory = (rig: Rig, lines: number): Promise<Row> =>
  withSarkos(rig, async (sarkos) => {
    await sarkos.box.run('mkdir', '-m', '700', 'data');
    sarkos.box.write('data/config.toml', `scrollback = ${lines}\n`);
    sarkos.box.write('log', logOf(lines));
    await sarkos.open('a');
    const fill = await seconds(async () => {
      await sarkos.type('a', "cat log; echo the''-end");
      await until('the last line', async () => (await sarkos.screen('a')).includes('the-end'));
    });
    await sleep(QUIET_MS);
    const pss = await pssOfDaemon(sarkos);
    const read = await seconds(() => sarkos.history('a'));
    return { work: `${lines} lines: print, PSS, capture`, sarkos: `${inSeconds(fill)}, ${pss}, ${inSeconds(read)}` };
  });

export const scale: Benchmark = async (rig) => [
  ...(await manyPanes(rig)),
  await longHistory(rig, 10_000),
  await longHistory(rig, 100_000),
];
