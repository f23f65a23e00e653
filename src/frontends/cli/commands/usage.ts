import { type Command, InvalidArgumentError } from 'commander';
import { define, JSON_OPTION } from '../define.ts';

function parseTurns(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Expected a whole number from 1');
  return Number(text);
}

export function addUsageCommands(program: Command): void {
  define(
    program,
    'top',
    "show each agent's tokens, cost, CPU and memory, live in a terminal",
    'sarkos top',
    'sarkos top --json',
  )
    .option(...JSON_OPTION)
    .action(async (options) => (await import('../usage/usage-top.ts')).top(options));
  define(
    program,
    'trace <pane>',
    "draw a timeline of a conversation's turns, inference and tool calls",
    'sarkos trace api --last 3',
  )
    .option('--last <turns>', 'how many of the latest turns', parseTurns, 50)
    .option(...JSON_OPTION)
    .action(async (pane, options) => (await import('../usage/usage-trace.ts')).trace(pane, options));
}
