import { setTimeout as sleep } from 'node:timers/promises';
import { machine } from '../../../platform/machine.ts';
import { findPaths } from '../../../platform/paths.ts';
import { loadSettings } from '../../../platform/settings.ts';
import type { Manifest } from '../../../projector/manifest/manifest.ts';
import { Survey, type UsageRow } from '../../../usage/survey.ts';
import { say, sayJson, warn } from '../print.ts';
import { withDaemon } from '../with-daemon.ts';
import { LiveTable } from './live-table.ts';
import { topTable } from './top-table.ts';
import { watchManifest } from './watch-manifest.ts';

const FIRST_CPU_PERIOD_MS = 250;
const REFRESH_MS = 1000;

const problemsIn = (rows: UsageRow[]) => rows.flatMap(({ pane, problem }) => (problem ? `${pane}: ${problem}` : []));

async function showLive(survey: Survey, manifest: () => Manifest, problems: string[]): Promise<void> {
  const table = new LiveTable();
  try {
    table.show(['Reading transcripts…']);
    for (;;) {
      const rows = await survey.rows(manifest());
      table.show(topTable(rows), [...problemsIn(rows), ...problems][0]);
      await sleep(REFRESH_MS);
    }
  } finally {
    table.close();
  }
}

export const top = ({ json }: { json?: boolean }): Promise<void> =>
  withDaemon(async (client) => {
    const { settings, problems } = loadSettings(findPaths().config);
    const manifest = await watchManifest(client);
    const survey = new Survey(machine.processes, settings.prices);
    if ((await survey.measure(manifest())).size) await sleep(FIRST_CPU_PERIOD_MS);
    if (!json && process.stdout.isTTY && process.env.TERM !== 'dumb') return showLive(survey, manifest, problems);
    const rows = await survey.rows(manifest());
    for (const problem of [...problems, ...problemsIn(rows)]) warn(problem);
    if (json) sayJson(rows);
    else for (const line of topTable(rows)) say(line);
  });
