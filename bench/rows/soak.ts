import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Attached } from '../rig/attached.ts';
import { type Benchmark, withSarkos } from '../rig/benchmark.ts';
import { startClaude, withClaude } from '../rig/claude.ts';
import { PANES } from '../rig/full-panes.ts';
import { logOf } from '../rig/log.ts';
import { pssOf } from '../rig/sandbox.ts';

const MINUTES = Number(process.env.SOAK_MINUTES ?? 60);
const SAMPLES = 6;
const ROUND_PAUSE_MS = 3000;
const STANDING = PANES.slice(0, 10);

export const soak: Benchmark = (rig) =>
  withSarkos(rig, (sarkos) =>
    withClaude(sarkos, async () => {
      const { box } = sarkos;
      box.write('log', logOf(5000));
      await sarkos.open('agent', ...STANDING);
      await startClaude(sarkos, 'agent');
      const pid = await sarkos.pid();

      const round = async (number: number) => {
        const pane = STANDING[number % STANDING.length] ?? '';
        const passing = (await sarkos.run('split', pane)).trim();
        await sarkos.type(passing, 'cat log; sleep 600');
        const attached = new Attached(rig, sarkos, pane);
        await sarkos.type(pane, `cat log; echo round''-${number}.`);
        await attached.shows(`round-${number}.`);
        await sarkos.type('agent', ['BASH: true', 'BGBASH: sleep 1', 'LONG 1', 'hello', '/clear'][number % 5] ?? '');
        await sarkos.run('search', 'error');
        await sarkos.history(pane);
        await attached.close();
        await sarkos.run('close', passing);
        await sleep(ROUND_PAUSE_MS);
      };

      const samples: Record<string, number>[] = [];
      const start = performance.now();
      let rounds = 0;
      for (let sample = 1; sample <= SAMPLES; sample++) {
        while (performance.now() - start < (sample * MINUTES * 60_000) / SAMPLES) await round(rounds++);
        await sleep(5000);
        const descriptors = readdirSync(`/proc/${pid}/fd`).length;
        samples.push({ 'PSS in MB': Math.round(pssOf([pid])), descriptors, processes: box.pids().length });
        console.error(samples.at(-1));
      }
      return Object.keys(samples[0] ?? {}).map((name) => ({
        work: `${name}, over ${MINUTES} minutes and ${rounds} rounds`,
        sarkos: samples.map((each) => each[name]).join(', '),
      }));
    }),
  );
