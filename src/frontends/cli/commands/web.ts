import { type Command, InvalidArgumentError } from 'commander';
import { define } from '../define.ts';
import { say, warn } from '../print.ts';
import { withDaemon } from '../with-daemon.ts';

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Expected a port, 0 to 65535');
  return Number(text);
}

export function addWebCommand(program: Command): void {
  define(program, 'web', 'serve the workspace to a browser, until stopped', 'sarkos web', 'sarkos web --port 8080')
    .option('--port <port>', 'the loopback port (default: 7750, or any free one)', parsePort)
    .option('--new-token', 'replace the token, so that every earlier address stops working')
    .action(async (options) => {
      await withDaemon(async () => null, { start: true });
      const { url, problems } = await (await import('../../web/server/serve-web.ts')).serveWeb(options);
      say(url);
      for (const problem of problems) warn(problem);
    });
}
