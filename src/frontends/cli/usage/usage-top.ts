import { watchUsage } from '../../../usage/live-usage.ts';
import { topTable } from '../../../usage/top-table.ts';
import { say, sayJson, warn } from '../print.ts';
import { withDaemon } from '../with-daemon.ts';
import { LiveTable } from './live-table.ts';
import { watchManifest } from './watch-manifest.ts';

async function showLive(readings: ReturnType<typeof watchUsage>): Promise<void> {
  const table = new LiveTable();
  try {
    table.show(['Reading transcripts…']);
    for await (const { rows, problems } of readings) table.show(topTable(rows), problems[0]);
  } finally {
    table.close();
  }
}

export const top = ({ json }: { json?: boolean }): Promise<void> =>
  withDaemon(async (client) => {
    const readings = watchUsage(await watchManifest(client));
    if (!json && process.stdout.isTTY && process.env.TERM !== 'dumb') return showLive(readings);
    const { rows = [], problems = [] } = (await readings.next()).value ?? {};
    for (const problem of problems) warn(problem);
    if (json) sayJson(rows);
    else for (const line of topTable(rows)) say(line);
  });
