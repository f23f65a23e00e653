#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { codeOf, messageOf } from '../../platform/files.ts';
import { installedVersion } from '../../platform/installation.ts';
import { addCompletionCommands } from './commands/completions.ts';
import { addDaemonCommands } from './commands/daemon.ts';
import { addJobCommands } from './commands/jobs.ts';
import { addJournalCommands } from './commands/journal.ts';
import { addPaneCommands } from './commands/panes.ts';
import { addRecoveryCommands } from './commands/recovery.ts';
import { addReportCommand } from './commands/report.ts';
import { addTerminalCommands } from './commands/terminal.ts';
import { addUsageCommands } from './commands/usage.ts';
import { addWaitCommand } from './commands/wait.ts';
import { addWebCommand } from './commands/web.ts';
import { addWindowCommands } from './commands/window.ts';
import { warn } from './print.ts';

const program = new Command('sarkos')
  .description('A terminal workspace that brings back every pane and agent conversation after a restart.')
  .version(installedVersion())
  .enablePositionalOptions()
  .helpCommand(true)
  .exitOverride()
  .configureOutput({
    outputError: (text) =>
      warn(
        `${text
          .replace(/^error: /, '')
          .trim()
          .replaceAll('\n', ' ')}: see "sarkos --help"`,
      ),
  })
  .addHelpText('after', '\nPANE is an id or a name. "sarkos help COMMAND" has examples.');

addWindowCommands(program);
addWebCommand(program);
addDaemonCommands(program);
addPaneCommands(program);
addTerminalCommands(program);
addWaitCommand(program);
addJobCommands(program);
addUsageCommands(program);
addRecoveryCommands(program);
addReportCommand(program);
addJournalCommands(program);
addCompletionCommands(program);

// A reader such as `head` may leave before the end.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));

program.parseAsync().catch((error) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode ? 2 : 0;
    return;
  }
  warn(messageOf(error));
  process.exitCode = codeOf(error) === 'USAGE' ? 2 : 1;
});
