import { type Command, InvalidArgumentError, Option } from 'commander';
import { AGENT_STATUSES, paneIn, statusOf } from '../../../projector/manifest/manifest.ts';
import { findPane } from '../../../projector/views.ts';
import { define } from '../define.ts';
import { withDaemon } from '../with-daemon.ts';

/** The longest delay that a timer takes. */
const MAX_SECONDS = 2_000_000;

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (!text.trim() || !(seconds >= 0 && seconds <= MAX_SECONDS))
    throw new InvalidArgumentError(`Expected seconds, up to ${MAX_SECONDS}`);
  return seconds;
}

const wait = (wanted: string, { until, timeout }: { until: string; timeout?: number }) =>
  withDaemon(async (client) => {
    const { id } = findPane(await client.request('list', {}), wanted);
    let timer: NodeJS.Timeout | undefined;
    let status = '';
    await new Promise<void>((resolve, reject) => {
      const giveUp = () =>
        reject(new Error(`${id} was not ${until} within ${timeout} s: it ${status ? `is ${status}` : 'has no agent'}`));
      const { ended } = client.subscribe('state', {}, ({ manifest }) => {
        const pane = paneIn(manifest, id);
        status = pane?.agent ? statusOf(pane.agent) : '';
        if (status === until) resolve();
        else if (!pane) reject(new Error(`${id} was closed before it was ${until}`));
        else if (timeout !== undefined) timer ??= setTimeout(giveUp, timeout * 1000);
      });
      ended.catch(reject);
    }).finally(() => clearTimeout(timer));
  });

export function addWaitCommand(program: Command): void {
  define(
    program,
    'wait <pane>',
    "block until a pane's agent has a status",
    'sarkos wait api --until idle --timeout 600',
  )
    .addOption(new Option('--until <status>', 'the status').choices(AGENT_STATUSES).makeOptionMandatory())
    .option('--timeout <seconds>', 'fail after this long', parseSeconds)
    .action(wait);
}
