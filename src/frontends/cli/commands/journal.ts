import type { Command } from 'commander';
import { define } from '../define.ts';
import type { InspectOptions } from '../journal/inspect.ts';
import { parsePoint } from '../options.ts';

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
    .option('-f, --follow', 'go on printing new events')
    .option('--json', 'print JSON: an array, or with -f one event a line')
    .action(async (options: InspectOptions) => (await import('../journal/inspect.ts')).inspect(options));
}
