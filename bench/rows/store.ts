import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Benchmark, inSeconds, type Rig, type Row, withSarkos } from '../rig/benchmark.ts';
import { median, seconds } from '../rig/clock.ts';
import type { Sarkos } from '../rig/multiplexer.ts';
import { pssOf } from '../rig/sandbox.ts';
import { simulateUse } from '../rig/simulated-use.ts';

const inMb = (bytes: number) => `${(bytes / 1e6).toFixed(0)} MB`;
const dataOf = ({ box }: Sarkos) => box.env.SARKOS_HOME ?? '';

const gigabyte = (rig: Rig): Promise<Row> =>
  withSarkos(rig, async (sarkos) => {
    const size = async () =>
      Number.parseInt(await sarkos.box.run('sh', '-c', 'du -sb "$0" 2>/dev/null; true', dataOf(sarkos)), 10);
    await sarkos.open('a');
    await sarkos.type('a', 'head -c 750m /dev/urandom | base64 -w 100; echo the"" end');
    let peak = 0;
    for (let polls = 0; polls < 300 && !(await sarkos.screen('a')).includes('the end'); polls++) {
      peak = Math.max(peak, await size());
      await sleep(1000);
    }
    await sleep(5000);
    const settled = await size();
    return {
      work: 'data folder after 1 GB of random text',
      sarkos: inMb(settled),
      goal: '100 MB',
      met: settled < 100e6,
      limit: `peak ${inMb(peak)}`,
    };
  });

async function startTime(sarkos: Sarkos): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < 5; round++) {
    times.push(await seconds(() => sarkos.run('start')));
    await sarkos.run('stop');
  }
  return median(times);
}

/** Streams every event through `journal inspect`, and watches its memory. */
async function inspectAll(rig: Rig, sarkos: Sarkos): Promise<Row> {
  const child = spawn(rig.sarkos, ['journal', 'inspect'], {
    env: sarkos.box.env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const samples: number[] = [];
  let lines = 0;
  const time = await seconds(async () => {
    for await (const chunk of child.stdout) {
      const before = lines;
      for (const byte of chunk) if (byte === 0x0a) lines++;
      if (Math.floor(before / 1e5) < Math.floor(lines / 1e5)) samples.push(pssOf([child.pid ?? 0]) * 1e6);
    }
  });
  return {
    work: `inspect ${lines} events`,
    sarkos: inSeconds(time),
    limit: `PSS ${inMb(samples[0] ?? 0)} after 100,000, at most ${inMb(Math.max(...samples))}`,
  };
}

export const store: Benchmark = async (rig) => {
  const afterUse = <T>(days: number, use: (sarkos: Sarkos) => Promise<T>) =>
    withSarkos(rig, async (sarkos) => {
      await simulateUse(join(dataOf(sarkos), 'journal'), '/', days);
      return use(sarkos);
    });
  const day = await afterUse(1, startTime);
  const [inspected, year] = await afterUse(
    365,
    async (sarkos) => [await inspectAll(rig, sarkos), await startTime(sarkos)] as const,
  );
  const start = {
    work: 'start after a year of use',
    sarkos: inSeconds(year),
    goal: "twice a day's",
    met: year <= 2 * day,
    limit: `${inSeconds(day)} (after a day)`,
  };
  return [await gigabyte(rig), start, inspected];
};
