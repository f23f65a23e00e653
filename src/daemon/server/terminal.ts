import { setTimeout as sleep } from 'node:timers/promises';
import { streamOf } from '../../journal/keys.ts';
import { trimmedIn } from '../../journal/retained.ts';
import { knownPane, listPanes, type PaneView } from '../../projector/views.ts';
import { encodeKey } from '../../protocol/keys.ts';
import type { Results } from '../../protocol/requests.ts';
import type { Daemon } from '../daemon.ts';
import { readTimeline } from '../timeline.ts';
import { target } from './changes.ts';
import type { Handlers } from './connection.ts';

/** Agents take an Enter that follows text at once for part of a paste. */
const ENTER_DELAY_MS = 350;
/** A key straight after Escape would read as Alt with that key. */
const KEY_DELAY_MS = 60;
const MAX_HITS = 50_000;
/** Enough to keep both the disk and the worker busy. */
const PANES_AT_ONCE = 4;
const ENTER = Buffer.from('\r');

export function terminalHandlers(daemon: Daemon) {
  const replayOf = (id: string) => {
    daemon.pane(target(daemon, id).id).output.flush();
    return daemon.replay.calls;
  };
  /** The id of an open or closed pane, once all that it has printed can be read from the journal. */
  const stored = async (wanted: string) => {
    const id = knownPane(daemon.recorder.manifest, wanted);
    daemon.panes.get(id)?.output.flush();
    await daemon.recorder.journal.sync();
    return id;
  };
  const type = async (id: string, data: Uint8Array) => {
    const live = daemon.pane(target(daemon, id).id);
    if (!live.running && ENTER.equals(data)) await daemon.restorer.resume(id, 'none');
    else live.input(data);
  };

  return {
    resize({ pane: wanted, size: { cols, rows } }) {
      const pane = target(daemon, wanted);
      if (pane.cols !== cols || pane.rows !== rows) daemon.pane(pane.id).resize(cols, rows);
      return null;
    },

    async input({ pane: wanted, data, enter }) {
      const { id, agent } = target(daemon, wanted);
      if (data.length) await type(id, data);
      if (enter && data.length && agent?.state === 'live') await sleep(ENTER_DELAY_MS);
      if (enter) await type(id, ENTER);
      return null;
    },

    async keys({ pane: wanted, keys }) {
      const { id, agent } = target(daemon, wanted);
      const unknown = keys.find((key) => encodeKey(key, { applicationCursor: false, kittyFlags: 0 }) === null);
      if (unknown !== undefined)
        throw new Error(`"${unknown}" is not a key: try Enter, Escape, C-c or Up, or "sarkos send" for text`);
      for (const [index, key] of keys.entries()) {
        if (index && (agent?.state === 'live' || /^escape$/i.test(keys[index - 1] ?? ''))) await sleep(KEY_DELAY_MS);
        // Asked for each key, since the one before may have ended the program that set the modes.
        const { modes, kitty } = await replayOf(id).snapshot(id);
        const bytes = encodeKey(key, {
          applicationCursor: modes.applicationCursorKeys ?? false,
          kittyFlags: kitty.flags,
        });
        await type(id, Buffer.from(bytes ?? ''));
      }
      return null;
    },

    colors(colors) {
      daemon.recorder.recordNews({ type: 'terminal.colors', ...colors });
      return null;
    },

    rows({ pane: wanted, before, count }) {
      const { id } = target(daemon, wanted);
      return replayOf(id).rows(id, before, count);
    },

    async search({ text, latest }) {
      const panes = listPanes(daemon.recorder.manifest);
      const inPane = async ({ id, name }: PaneView) =>
        (await replayOf(id).search(id, text, latest)).map(({ place, ...hit }) => ({
          pane: id,
          name,
          ...hit,
          ...(latest && { place }),
        }));
      let hits: Results['search']['hits'] = [];
      while (panes.length && hits.length <= MAX_HITS)
        hits = hits.concat(
          ...(await Promise.all(
            panes
              .splice(0, PANES_AT_ONCE)
              .filter(({ id }) => daemon.recorder.pane(id))
              .map(inPane),
          )),
        );
      return { hits: hits.slice(0, MAX_HITS), cut: hits.length > MAX_HITS };
    },

    async timeline({ pane, before }) {
      return readTimeline(daemon.recorder.reader, await stored(pane), before);
    },

    async screenAt({ pane, seq }) {
      const id = await stored(pane);
      const isKept = !daemon.recorder.isPrivate(id) && seq >= (await trimmedIn(daemon.recorder.reader, streamOf(id)));
      if (!isKept) throw new Error(`the journal does not have the output of ${id} at event ${seq}`);
      return daemon.replay.calls.screenAt(id, seq);
    },

    capture({ pane: wanted, history, ansi }) {
      const { id } = target(daemon, wanted);
      return replayOf(id).capture(id, history, ansi);
    },
  } satisfies Partial<Handlers>;
}
