import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { localTime } from '../../../../platform/time.ts';
import { fieldsOf } from '../../../../projector/explain.ts';
import type { Results } from '../../../../protocol/requests.ts';
import type { App } from '../app.ts';
import { Page } from '../parts/page.tsx';
import { useDisplay } from '../terminal/use-display.ts';
import { useAnswer } from '../use-connection.ts';

/** The width of a cell with a little to spare, for a font size of 1. */
const CELL_EMS = 0.63;
const PAUSE_MS = 40;
const LANDMARKS = /^(boot|stopping|restore\.planned|agent\.exited|pane\.exited|journal\.salvaged)$/;

function PastScreen({ app, pane, seq }: { app: App; pane: string; seq: number }) {
  const { host, display } = useDisplay(app);
  const [wanted, setWanted] = useState(seq);
  useEffect(() => {
    const timer = setTimeout(setWanted, PAUSE_MS, seq);
    return () => clearTimeout(timer);
  }, [seq]);
  const [state, problem] = useAnswer(app, () => app.client.request('screenAt', { pane, seq: wanted }), [wanted]);
  useLayoutEffect(() => {
    if (!state) return;
    const fitting = Math.floor((host.current?.parentElement?.clientWidth ?? 0) / state.cols / CELL_EMS);
    display.terminal.options.fontSize = Math.max(9, Math.min(13, fitting));
    // It may have been caught in the middle of an update that will never end here.
    display.load({ ...state, modes: { ...state.modes, synchronizedOutput: false }, mouse: ['NONE', 'DEFAULT'] });
  }, [state]);
  useLayoutEffect(() => display.terminal.attachCustomKeyEventHandler(() => false), []);
  useLayoutEffect(() => display.terminal.attachCustomWheelEventHandler(() => false), []);
  return (
    <div class="past-screen">
      {problem && (
        <p class="note">
          No screen: {app.view.panes.get(pane)?.private ? 'the pane is private, so its output is not stored' : problem}.
        </p>
      )}
      <div ref={host} hidden={problem !== null} />
    </div>
  );
}

function Timeline({ app, pane }: { app: App; pane: string }) {
  const [latest, problem] = useAnswer(app, () => app.client.request('timeline', { pane }), []);
  const [older, setOlder] = useState<Results['timeline'][]>([]);
  const [chosen, setChosen] = useState<number>();
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => setOlder([]), [latest]);
  useLayoutEffect(() => {
    if (!app.isPhone) list.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);
  if (!latest) return problem ? <p class="problem">{problem}</p> : null;

  const entries = [latest, ...older].flatMap((page) => page.entries.toReversed());
  const { next } = older.at(-1) ?? latest;
  const stamps = new Map([...latest.screens, ...entries.map(({ event }) => event)].map(({ seq, time }) => [seq, time]));
  const points = [...stamps.keys()].sort((a, b) => a - b);
  const seq = chosen ?? points.at(-1) ?? 1;
  const current = entries.find(({ event }) => event.seq <= seq);
  const readOlder = (before: number) =>
    app.attempt(async () => setOlder([...older, await app.client.request('timeline', { pane, before })]));
  return (
    <>
      <div class="scrubber">
        <div class="ticks">
          {entries.map(({ event }) => (
            <i
              key={event.seq}
              class={LANDMARKS.test(event.type) ? 'landmark' : ''}
              style={{ left: `${(100 * points.indexOf(event.seq)) / Math.max(1, points.length - 1)}%` }}
            />
          ))}
        </div>
        <input
          type="range"
          aria-label="Point in the journal"
          min={0}
          max={points.length - 1}
          value={points.indexOf(seq)}
          onInput={({ currentTarget }) => setChosen(points[currentTarget.valueAsNumber])}
        />
        <small>
          The screen after event {seq}, at {localTime(stamps.get(seq) ?? 0)}
        </small>
      </div>
      <div class="journal">
        <PastScreen app={app} pane={pane} seq={seq} />
        <ol class="events" ref={list}>
          {entries.map(({ event, meaning }) => (
            <li key={event.seq} class={LANDMARKS.test(event.type) ? 'landmark' : ''}>
              <button type="button" aria-current={event === current?.event} onClick={() => setChosen(event.seq)}>
                <code>{event.type}</code>
                <small>
                  #{event.seq} · {localTime(event.time).slice(5)}
                </small>
                {meaning && <span>{meaning}</span>}
                {(!meaning || event === current?.event) && <small class="fields">{fieldsOf(event)}</small>}
              </button>
            </li>
          ))}
          {next && (
            <li>
              <button type="button" onClick={() => readOlder(next)}>
                Earlier events…
              </button>
            </li>
          )}
        </ol>
      </div>
    </>
  );
}

export function Journal({ app }: { app: App }) {
  const { panes, closed } = app.view.manifest;
  const all = [...panes, ...closed.map(({ id, name }) => ({ id, name: `${name} (closed)` }))];
  const pane = (all.find(({ id }) => id === app.route.subject) ?? all[0])?.id;
  const chooser = (
    <select aria-label="Pane" value={pane} onChange={({ currentTarget }) => app.go({ subject: currentTarget.value })}>
      {all.map(({ id, name }) => (
        <option key={id} value={id}>
          {name} · {id}
        </option>
      ))}
    </select>
  );
  return (
    <Page title="Journal" lead={pane ? chooser : 'There is no pane yet.'}>
      {pane && <Timeline key={pane} app={app} pane={pane} />}
    </Page>
  );
}
