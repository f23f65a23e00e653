import { randomUUID } from 'node:crypto';
import { findOnPath } from '../../platform/files.ts';
import { type Env, signal } from '../../platform/processes.ts';
import { run } from '../../platform/run.ts';
import type { Daemon } from '../daemon.ts';
import { Pty } from '../pane/pty.ts';
import { chooseShell, shellCommand } from '../pane/shell.ts';

const TIMEOUT_MS = 10_000;
/** fish waits for the answer to this query before its first prompt. */
const DEVICE_QUERY = /\x1b\[0?c/;

/** Starts a shell as a pane would, to learn the environment that its rc files make. `env` is null if they never end. */
export async function freshEnv(daemon: Daemon, folder: string) {
  const { restorer, roster } = daemon;
  const pane = `probe-${randomUUID()}`;
  const shell = chooseShell(daemon.settings.shell, daemon.origin.env);
  const command = shellCommand({ pane, shell, folder, launch: 'exec' }, daemon);
  const answer = (bytes: Buffer) => DEVICE_QUERY.test(bytes.toString('latin1')) && pty.write(Buffer.from('\x1b[?1;2c'));
  const pty: Pty = new Pty({ ...command, cwd: folder, cols: 80, rows: 24 }, { data: answer, exit: () => settle(null) });
  let settle = (_env: Env | null) => {};
  const timer = setTimeout(() => {
    signal(pty.pid, 'SIGHUP');
    settle(null);
  }, TIMEOUT_MS);
  const env = await new Promise<Env | null>((resolve) => {
    settle = resolve;
    restorer.probes.set(pane, resolve);
  });
  clearTimeout(timer);
  restorer.probes.delete(pane);
  pty.close();

  /** What each built-in agent on that shell's PATH says its version is. */
  const versions = () =>
    Promise.all(
      roster.followed
        .flatMap(({ kind, testedVersion }) => (testedVersion ? { kind, testedVersion } : []))
        .map(async ({ kind, testedVersion }) => {
          const [program] = findOnPath(kind, env?.PATH);
          const printed = program && env ? (await run(program, ['--version'], { env })).stdout : '';
          return { kind, version: /\d+(\.\d+)+/.exec(printed)?.[0] ?? null, testedVersion };
        }),
    );
  return { shell, env, versions };
}
