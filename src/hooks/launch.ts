// Run by `files/launch`, after the user's rc files. It prints the shell commands that start what the daemon decides.
import { join, quote } from 'shlex';
import { Client } from '../protocol/client.ts';

async function main(): Promise<void> {
  const { SARKOS_SOCKET: socket = '', SARKOS_PANE: pane = '' } = process.env;
  const client = await Client.connect(socket);
  if (!client) throw new Error('the daemon is not running');
  const { note, run } = await client.request('launch', { pane, pid: Number(process.argv[2]), env: { ...process.env } });
  client.close();
  if (note) process.stderr.write(`\x1b[2m${note}\x1b[0m\n`);
  if (!run) return;
  const commands = [
    `cd -- ${quote(run.cwd)}`,
    ...run.unset.map((name) => `unset ${quote(name)}`),
    ...Object.entries(run.env).map(([name, value]) => `export ${quote(`${name}=${value}`)}`),
    `exec ${join(run.argv)}`,
  ];
  process.stdout.write(commands.join(' && '));
}

main().catch((error: Error) => {
  process.stderr.write(`sarkos: ${error.message}\n`);
  process.exit(1);
});
