import { findPane } from '../../../projector/views.ts';
import { Tracer } from '../../../usage/trace.ts';
import { traceChart } from '../../../usage/trace-chart.ts';
import { say, sayJson } from '../print.ts';
import { withDaemon } from '../with-daemon.ts';
import { watchManifest } from './watch-manifest.ts';

export async function trace(wanted: string, { json, last }: { json?: boolean; last: number }): Promise<void> {
  const { panes } = await withDaemon(async (client) => (await watchManifest(client))());
  const found = await new Tracer(last).read(findPane(panes, wanted));
  if (json) sayJson(found);
  else for (const line of traceChart(found)) say(line);
}
