import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { FORMAT_VERSION } from '../../journal/format.ts';
import { healthWarning, listPanes, restoreReport } from '../../projector/views.ts';
import { PROTOCOL } from '../../protocol/frames.ts';
import type { Daemon } from '../daemon.ts';
import { Connection, type Handlers } from './connection.ts';
import { importHandlers } from './import.ts';
import { jobHandlers } from './jobs.ts';
import { layoutHandlers } from './layout.ts';
import { recoveryHandlers } from './recovery.ts';
import { reportHandlers } from './report.ts';
import { terminalHandlers } from './terminal.ts';
import { topics } from './topics.ts';

/** Serves the protocol on a socket that only the user can reach. Requests wait for `ready`. The caller holds the lock. */
export async function serve(
  daemon: Daemon,
  ready: Promise<void>,
  exit: (cause: string) => Promise<void>,
): Promise<Server> {
  const { recorder, paths, version } = daemon;
  const handlers: Handlers = {
    ...reportHandlers(daemon),
    ...importHandlers(daemon),
    ...jobHandlers(daemon),
    ...layoutHandlers(daemon),
    ...recoveryHandlers(daemon),
    ...terminalHandlers(daemon),
    status: () => ({
      daemon: { pid: process.pid, version },
      journal: {
        ...recorder.journal.health$.value,
        path: paths.journal,
        format: FORMAT_VERSION,
        seq: recorder.journal.lastSeq,
      },
      restore: restoreReport(recorder.manifest),
      problems: daemon.problems,
    }),
    stop() {
      void exit('sarkos stop');
      return null;
    },
    async sync() {
      for (const pane of daemon.panes.values()) pane.output.flush();
      await recorder.journal.sync();
      return null;
    },
    list: () => listPanes(recorder.manifest, daemon.doing$.value),
    async session({ env, remote }) {
      await daemon.session.learn(env, remote);
      return null;
    },
    moveWindow({ window, workspace }) {
      daemon.windows.move(window, workspace);
      return null;
    },
    launch: ({ pane, pid, env }) => daemon.restorer.launch(pane, pid, env),
  };
  const hello = () => ({
    protocol: PROTOCOL,
    version,
    pid: process.pid,
    warning: healthWarning(recorder.journal.health$.value),
  });
  const subscriptions = topics(daemon);
  const server = createServer((socket) => {
    // To a client, a daemon on its way out is as good as gone: it starts another, which waits for the lock.
    if (daemon.stopping) socket.destroy();
    else new Connection(socket, hello(), handlers, subscriptions, ready);
  });
  rmSync(paths.socket, { force: true });
  await once(server.listen(paths.socket), 'listening');
  chmodSync(paths.socket, 0o600);
  return server.on('error', (error) => daemon.log('the socket failed', error));
}
