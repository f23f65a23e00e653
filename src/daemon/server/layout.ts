import { basename, resolve } from 'node:path';
import type { Place } from '../../journal/events.ts';
import { folderState, messageOf } from '../../platform/files.ts';
import { divide } from '../../projector/manifest/geometry.ts';
import { focusOf, locate } from '../../projector/manifest/layout.ts';
import { nextPaneId } from '../../projector/manifest/manifest.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Daemon } from '../daemon.ts';
import { acknowledge, target } from './changes.ts';
import type { Handlers } from './connection.ts';

const DEFAULT_SIZE = { cols: 120, rows: 40 };
export const MAX_PANES = 2000;

type Opening = Omit<Params<'open'>, 'near'> & { cwd: string; place: Place };

/** Opens a pane and starts its shell, and returns its id. */
async function openPane(
  daemon: Daemon,
  { cwd, place, name, size = DEFAULT_SIZE, command, rerun = false, ...rest }: Opening,
) {
  const { recorder } = daemon;
  const folder = await folderState(cwd);
  if (folder === 'missing') throw new Error(`there is no folder ${cwd}: create it, or choose another`);
  if (folder === 'denied') throw new Error(`the daemon may not enter ${cwd}: check its permissions`);
  if (daemon.stopping) throw new Error('the daemon is stopping');
  if (recorder.manifest.panes.length >= MAX_PANES) throw new Error(`the limit is ${MAX_PANES} panes: close some`);
  const isPrivate = rest.private ?? daemon.settings.private;
  if (rerun && !command) throw new Error('--rerun needs a command to run');
  if (rerun && isPrivate) throw new Error('a private pane does not store its command, so cannot rerun it');

  const id = nextPaneId(recorder.manifest);
  recorder.record({
    type: 'pane.opened',
    pane: id,
    name: name ?? (basename(cwd) || '/'),
    cwd,
    ...size,
    place,
    private: isPrivate,
    command: command ?? null,
    rerun,
  });
  try {
    daemon.restorer.open(target(daemon, id), command);
  } catch (error) {
    recorder.record({ type: 'pane.closed', pane: id });
    throw new Error(`the shell could not be started: ${messageOf(error)}`);
  }
  return id;
}

export const layoutHandlers = (daemon: Daemon) =>
  ({
    async open({ near, ...opening }) {
      const { manifest } = daemon.recorder;
      const home = near ? locate(manifest.workspaces, near)?.workspace.folder : undefined;
      const cwd = opening.cwd ?? home;
      if (!cwd) throw new Error('a new pane needs a folder');
      return acknowledge(daemon, await openPane(daemon, { ...opening, cwd, place: { folder: home ?? cwd } }));
    },

    async split({ pane: wanted, direction, ...opening }) {
      const { id, cwd, cols, rows, private: isPrivate } = target(daemon, wanted);
      const { first, second } = divide({ x: 0, y: 0, cols, rows }, direction, 0.5);
      if (second.cols < 2 || second.rows < 2) throw new Error(`pane ${id} is too small to split`);
      const size = { cols: second.cols, rows: second.rows };
      const inherited = { cwd: opening.cwd ?? cwd, private: opening.private ?? (isPrivate || undefined) };
      const opened = await openPane(daemon, { ...opening, ...inherited, size, place: { beside: id, direction } });
      daemon.panes.get(id)?.resize(first.cols, first.rows);
      return acknowledge(daemon, opened);
    },

    async workspace({ folder: path, size }) {
      const folder = resolve(path);
      const known = daemon.recorder.manifest.workspaces.find((workspace) => workspace.folder === folder);
      return known
        ? { pane: focusOf(known) }
        : acknowledge(daemon, await openPane(daemon, { cwd: folder, size, place: { folder } }));
    },

    arrange({ change }) {
      const pane = target(daemon, change.pane).id;
      daemon.recorder.recordNews({ ...change, pane });
      return acknowledge(daemon, pane);
    },

    show({ from, pane }) {
      if (!daemon.isVisible(from))
        throw new Error('this is a Sarkos pane that no window shows: run "sarkos" in another terminal');
      daemon.shows$.next({ from, pane: target(daemon, pane).id });
      return null;
    },

    rename({ pane: wanted, name, target: what }) {
      const pane = target(daemon, wanted).id;
      daemon.recorder.record({ type: 'layout.renamed', target: what, pane, name });
      return acknowledge(daemon, pane);
    },

    close({ pane: wanted }) {
      const pane = target(daemon, wanted).id;
      daemon.pane(pane).output.flush();
      daemon.recorder.record({ type: 'pane.closed', pane });
      return acknowledge(daemon, pane);
    },
  }) satisfies Partial<Handlers>;
