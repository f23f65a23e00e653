// All that a front end needs to show usage as it changes, in one module that it can load on demand.
import { setTimeout as sleep } from 'node:timers/promises';
import { machine } from '../platform/machine.ts';
import { findPaths } from '../platform/paths.ts';
import { loadSettings } from '../platform/settings.ts';
import type { Manifest } from '../projector/manifest/manifest.ts';
import { findPane } from '../projector/views.ts';
import { Survey } from './survey.ts';
import { Tracer } from './trace.ts';

export { topTable } from './top-table.ts';
export { traceChart } from './trace-chart.ts';

const FIRST_CPU_PERIOD_MS = 250;
const REFRESH_MS = 1000;
const LIVE_TURNS = 50;

/** A reading now and one after each pause, until `signal` says to stop. */
async function* refreshed<T>(read: () => Promise<T>, signal?: AbortSignal): AsyncGenerator<T> {
  while (!signal?.aborted) {
    yield await read();
    await sleep(REFRESH_MS, undefined, { ref: !signal });
  }
}

/** Every agent's usage, with what is wrong in any row or in the settings. */
export async function* watchUsage(manifest: () => Manifest, signal?: AbortSignal) {
  const { settings, problems } = loadSettings(findPaths().config);
  const survey = new Survey(machine.processes, settings.prices);
  if ((await survey.measure(manifest())).size) await sleep(FIRST_CPU_PERIOD_MS);
  yield* refreshed(async () => {
    const rows = await survey.rows(manifest());
    const inRows = rows.flatMap(({ pane, problem }) => (problem ? `${pane}: ${problem}` : []));
    return { rows, problems: [...inRows, ...problems] };
  }, signal);
}

export function watchTrace(manifest: () => Manifest, pane: string, signal?: AbortSignal) {
  const tracer = new Tracer(LIVE_TURNS);
  return refreshed(() => tracer.read(findPane(manifest().panes, pane)), signal);
}
