import type { Command } from 'commander';

/** Adds a command, with the examples that its help shows. */
export function define(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  const lines = examples.map((example) => `  ${example}`).join('\n');
  return parent.command(usage).description(description).addHelpText('after', `\nExamples:\n${lines}`);
}

export const JSON_OPTION = ['--json', 'print JSON'] as const;
