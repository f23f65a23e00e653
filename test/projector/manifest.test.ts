import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decode, encode } from '../../src/journal/codec.ts';
import { type Event, parseFact } from '../../src/journal/events.ts';
import { evolve } from '../../src/projector/manifest/evolve.ts';
import { panesOf } from '../../src/projector/manifest/layout.ts';
import { emptyManifest, type Manifest } from '../../src/projector/manifest/manifest.ts';
import { runs } from './generators/runs.ts';
import { lives, restoreMoves, type Truth, World } from './generators/world.ts';

const fold = (events: Event[], from = emptyManifest) => events.reduce(evolve, from);
const rebooted = (manifest: Manifest) =>
  evolve(manifest, { type: 'boot', bootId: 'next', version: '0', pid: 1, seq: 0, time: 0 });
const stored = <T>(value: T) => decode(encode('key', value)) as T;

const truthOf = ({ panes, past }: Manifest): Truth => ({
  panes: Object.fromEntries(panes.map(({ id, agent }) => [id, agent?.sessionId ?? null])),
  past: past.map(({ sessionId }) => sessionId ?? ''),
});

function frozen<T>(value: T): T {
  if (typeof value !== 'object' || !value || Object.isFrozen(value)) return value;
  for (const part of Object.values(value)) frozen(part);
  return Object.freeze(value);
}

test('the same events give the same manifest, and folding changes neither them nor an earlier manifest', () => {
  const property = fc.property(lives, (history) => {
    const { events } = new World(history);
    const read = events.map((event) => ({ ...parseFact(stored(event)), seq: event.seq, time: event.time }));
    const again = read.reduce((manifest, event) => evolve(frozen(manifest), frozen(event)), stored(emptyManifest));
    expect(again).toEqual(fold(events));
  });
  fc.assert(property, runs(150));
});

test('a checkpoint after any event, and the events after it, give what a full replay gives', () => {
  const property = fc.property(lives, (history) => {
    const { events } = new World(history);
    const whole = fold(events);
    let manifest = emptyManifest;
    for (const [index, event] of events.entries()) {
      manifest = evolve(manifest, event);
      expect(fold(events.slice(index + 1), stored(manifest))).toEqual(whole);
    }
  });
  fc.assert(property, runs(80));
});

test('wherever the journal ends, a restart keeps every conversation but those that the user ended', () => {
  const endings = new Set<string>();
  const property = fc.property(lives, (history) => {
    let manifest = emptyManifest;
    for (const { event, truth } of new World(history).moments) {
      manifest = evolve(manifest, event);
      expect(truthOf(rebooted(manifest)), `restarted after event ${event.seq}`).toEqual(truth);
      // An agent that has said that the user quit keeps its record for as long as its process lasts.
      if (event.type !== 'hook') expect(truthOf(manifest), `after event ${event.seq}`).toEqual(truth);
    }
    for (const { ending } of manifest.past) endings.add(ending);
  });
  fc.assert(property, runs(800));
  expect([...endings].sort()).toEqual(['abandoned', 'closed', 'quit', 'replaced', 'switched']);
});

test('a restart at any point of a restore leaves the same to restore', () => {
  // Which process last held a conversation is history, and an agent that was asleep may have been woken meanwhile.
  const due = (manifest: Manifest) => ({
    ...manifest,
    boot: null,
    seq: 0,
    panes: manifest.panes.map(({ agent, exit, ...pane }) => ({
      ...pane,
      agent: agent && {
        ...agent,
        process: null,
        activity: null,
        state: agent.state === 'asleep' ? 'pending' : agent.state,
      },
      restore: agent ? null : pane.restore,
    })),
  });
  const property = fc.property(lives, restoreMoves, (history, moves) => {
    const world = new World(history);
    world.boot();
    const { events } = world;
    const once = fold(events);
    expect(rebooted(once).panes).toEqual(once.panes);
    world.play(moves);
    let manifest = once;
    for (const event of world.events.slice(events.length)) {
      manifest = evolve(manifest, event);
      expect(due(rebooted(manifest))).toEqual(due(once));
    }
  });
  fc.assert(property, runs(400));
});

test('every pane is in the layout exactly once, and no workspace is empty', () => {
  const property = fc.property(lives, (history) => {
    let manifest = emptyManifest;
    for (const event of new World(history).events) {
      manifest = evolve(manifest, event);
      const placed = manifest.workspaces.flatMap(({ tabs }) => tabs.flatMap(({ layout }) => panesOf(layout)));
      expect(placed.sort()).toEqual(manifest.panes.map(({ id }) => id).sort());
      expect(manifest.workspaces.filter(({ tabs }) => !tabs.length)).toEqual([]);
    }
  });
  fc.assert(property, runs(200));
});
