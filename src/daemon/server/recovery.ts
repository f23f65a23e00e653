import type { Conversation } from '../../journal/events.ts';
import { readArchive, seqAt } from '../../journal/history.ts';
import { foldControl } from '../../journal/reader.ts';
import { conversations, findConversation } from '../../projector/conversations.ts';
import { evolve } from '../../projector/manifest/evolve.ts';
import { conversationOf, emptyManifest, nextPaneId, type Pane } from '../../projector/manifest/manifest.ts';
import { planReopening, type Reopening, summarise } from '../../projector/reopen.ts';
import { findPane, knownPane } from '../../projector/views.ts';
import type { Daemon } from '../daemon.ts';
import { forget } from '../forget.ts';
import { endAgent } from '../restore/end-agent.ts';
import { forecast } from '../restore/forecast.ts';
import { acknowledge, target } from './changes.ts';
import type { Handlers } from './connection.ts';

/** Requests that bring conversations back, or put them away. */
export function recoveryHandlers(daemon: Daemon) {
  const { recorder, restorer } = daemon;
  const known = async () => {
    await recorder.journal.sync();
    return conversations(await readArchive(recorder.reader), recorder.manifest);
  };
  const adopt = (pane: string, conversation: Conversation) =>
    recorder.record({ type: 'agent.adopted', pane, conversation: conversationOf(conversation) });
  const isFree = ({ agent, program }: Pane) => !agent && !program?.running;

  const reopen = (
    id: string,
    like: Pick<Pane, 'name' | 'cwd' | 'cols' | 'rows' | 'private'>,
    place: Reopening['place'],
  ) => {
    const { name, cwd, cols, rows } = like;
    recorder.record({
      type: 'pane.opened',
      pane: id,
      name,
      cwd,
      cols,
      rows,
      place,
      private: like.private,
      command: null,
      rerun: false,
    });
    return id;
  };

  /** The pane in which to resume what the user named, holding that conversation. */
  const paneFor = async (wanted: string): Promise<string> => {
    const isOpen = recorder.manifest.panes.some(({ id, name }) => id === wanted || name === wanted);
    const named = isOpen ? findPane(recorder.manifest.panes, wanted) : undefined;
    if (named?.agent) return named.id;
    const found = findConversation(await known(), named?.id ?? wanted);
    if (!found && named && !named.shell) return named.id;
    if (!found) {
      const what = named ? `pane ${named.id} has had no conversation` : `there is no pane or conversation "${wanted}"`;
      throw new Error(`${what}: "sarkos history" lists them`);
    }
    if (found.endedAt === null) return found.pane;
    const own = recorder.pane(found.pane);
    const { cwd } = found.launch;
    const like = {
      name: found.paneName,
      cwd,
      cols: 120,
      rows: 40,
      private: found.private ?? daemon.settings.private,
    };
    const id =
      own && isFree(own) ? own.id : reopen(own ? nextPaneId(recorder.manifest) : found.pane, like, { folder: cwd });
    adopt(id, found);
    return id;
  };

  const end = async (wanted: string, next: 'sleep' | 'restart') => {
    const { id } = target(daemon, wanted);
    await daemon.pane(id).running?.watcher.look();
    await endAgent(daemon, id, next);
    return id;
  };

  return {
    history: known,

    async forget({ pane: wanted }) {
      const id = knownPane(recorder.manifest, wanted);
      if (!(await forget(daemon, id)))
        throw new Error(`the journal is behind, so ${id} is not erased yet: make room, and try again`);
      return null;
    },

    forecast: () => forecast(daemon),

    async resume({ wanted, choose, force }) {
      const id = await paneFor(wanted);
      const { agent, program } = target(daemon, id);
      if (agent?.state === 'live') throw new Error(`the conversation is already live in pane ${id}`);
      if (program?.running)
        throw new Error(`pane ${id} is busy with ${program.argv[0] ?? 'a program'}: end that first`);
      if (agent && choose) adopt(id, { ...agent, sessionId: choose, candidates: null, saved: true });
      if (agent?.state !== 'pending' && agent?.state !== 'launching')
        await restorer.resume(id, force ? 'force' : 'resume');
      return acknowledge(daemon, id);
    },

    sleep: async ({ pane }) => acknowledge(daemon, await end(pane, 'sleep')),

    async restart({ pane }) {
      const id = await end(pane, 'restart');
      await restorer.resume(id, 'none');
      return acknowledge(daemon, id);
    },

    async reopen({ at, dryRun }) {
      const { reader, journal, manifest } = recorder;
      await journal.sync();
      const seq = await seqAt(reader, at ?? { seq: manifest.boot?.seq ?? 0 }, manifest.trimmed, journal.lastSeq);
      // With no point given, it is what was open when the last daemon ended.
      const { state: then } = await foldControl(reader, evolve, emptyManifest, at ? seq + 1 : seq);
      const steps = planReopening(then, recorder.manifest).map((step) => {
        const { action, pane, place, conversation } = step;
        const id =
          dryRun || action === 'resume'
            ? pane.id
            : reopen(action === 'new' ? nextPaneId(recorder.manifest) : pane.id, pane, place);
        if (!dryRun && conversation) adopt(id, conversation);
        return summarise(step, id);
      });
      if (!dryRun) for (const { id } of steps) await restorer.resume(id, 'none');
      return { ...(await acknowledge(daemon, '')), steps };
    },
  } satisfies Partial<Handlers>;
}
