import type { Command } from 'commander';
import { define, JSON_OPTION } from '../define.ts';
import type { InspectOptions } from '../journal/inspect.ts';
import { parsePoint } from '../options.ts';
import { withDaemon } from '../with-daemon.ts';

export function addJournalCommands(program: Command): void {
  const journal = define(
    program,
    'journal',
    'read the journal, with the daemon up or down',
    'sarkos journal inspect --since 10m',
  );

  define(
    journal,
    'inspect',
    'print events',
    'sarkos journal inspect --pane api --type agent',
    'sarkos journal inspect --since 10m -f',
  )
    .option('--pane <pane>', "only this pane's events")
    .option('--type <type>', 'only this type, or those that start with it, such as "agent"')
    .option('--since <seq|time>', 'only from this sequence number or time, such as 10m or 14:30', parsePoint)
    .option('--explain <pane>', 'say why this pane came back as it did, citing the events')
    .option('-f, --follow', 'go on printing new events')
    .option('--json', 'print JSON: an array, or with -f one event a line')
    .action(async (options: InspectOptions & { explain?: string }) =>
      options.explain
        ? (await import('../journal/explain.ts')).explainPane(options.explain, options.json)
        : (await import('../journal/inspect.ts')).inspect(options),
    );

  define(journal, 'verify', 'check checksums, gaps, and checkpoints against a replay', 'sarkos journal verify')
    .option(...JSON_OPTION)
    .action(async ({ json }: { json?: boolean }) => (await import('../journal/verify.ts')).verify(json));

  define(
    program,
    'forget <pane>',
    "erase a pane's stored output, command lines and titles",
    'sarkos forget api',
  ).action(async (pane: string) => {
    await withDaemon((client) => client.request('forget', { pane }));
  });
}
