import { builtIn } from '../../agents/index.ts';
import { belongsTo } from '../../agents/recognise.ts';
import type { Daemon } from '../daemon.ts';
import { acknowledge } from './changes.ts';
import type { Handlers } from './connection.ts';

/** It becomes an argument of the agent, so it must not read as a flag or a sentence. */
const ID = /^[\w/][\w.:@/+=-]{0,499}$/;

export const reportHandlers = (daemon: Daemon) =>
  ({
    async report({ pane, pid, sessionId }) {
      if (!ID.test(sessionId)) throw new Error('that is not an id: use up to 500 letters, digits and _.:@/+=-');
      const watcher = daemon.panes.get(pane)?.running?.watcher;
      await watcher?.look();
      const followed = watcher?.agent;
      if (!followed || builtIn(followed.agent.kind)) {
        throw new Error(`no declared agent is running in ${pane}: declare it under [agents] in the settings`);
      }
      const { process } = followed;
      const tree = [process, ...(await daemon.processes.descendants(process.pid))];
      if (!belongsTo(daemon.roster.known, pid, tree)) {
        throw new Error(`only the ${followed.agent.kind} that holds ${pane}, or a hook of its own, can report there`);
      }
      followed.hear({ name: 'SessionStart', source: 'sarkos report', sessionId });
      await watcher.look();
      return acknowledge(daemon, pane);
    },
  }) satisfies Partial<Handlers>;
