import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Place } from '../../../../projector/replay/search.ts';
import { type Row, usedRows } from '../../../../projector/screen/row.ts';
import type { App } from '../app.ts';
import type { Display } from './display.ts';
import { lineAt, PastRows } from './past-rows.ts';
import { StyledLine } from './styled-line.tsx';

const FOLLOW_MS = 100;
const NEAR_END_PX = 4;
const NEAR_START_PX = 600;

type Props = { app: App; pane: string; display: Display; place?: Place; live: boolean };

/**
 * A pane's history and screen as wrapped text. A `live` one follows the pane while it is scrolled to its end. Any other
 * stands still, and closes when it is scrolled back to its end.
 */
export function Reader({ app, pane, display, place, live }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const past = useMemo(() => new PastRows(pane), [pane]);
  const [onScreen, setOnScreen] = useState<Row[]>([]);
  const busy = useRef(false);
  const hasLeftEnd = useRef(false);
  const { client } = app;
  // One that stands still keeps its text and its place through a new connection to the same daemon.
  const source = useRef(client);
  if (live || !onScreen.length) source.current = client;
  // The box is a reversed column, so its scroll position counts back from its end.
  const isAtEnd = () => (box.current?.scrollTop ?? 0) > -NEAR_END_PX;
  const read = (work: () => Promise<void>) => {
    busy.current = true;
    app.attempt(() =>
      work().finally(() => {
        busy.current = false;
      }),
    );
  };
  const showScreen = () => setOnScreen(live ? usedRows(display.screen.rows()) : display.screen.rows());

  useLayoutEffect(() => {
    let [scrolled, changed] = [false, false];
    read(async () => {
      await past.readLatest(client);
      showScreen();
      if (place && !past.isComplete) await past.readOlder(client, place.row);
      setOnScreen((rows) => [...rows]);
      requestAnimationFrame(() => {
        if (place) box.current?.querySelector('.found')?.scrollIntoView({ block: 'center' });
        else if (!live) box.current?.scrollBy(0, -60);
      });
    });
    if (!live) return;
    display.onScroll = () => {
      scrolled = true;
    };
    display.onChange = () => {
      changed = true;
    };
    const timer = setInterval(() => {
      if (!changed || busy.current || !isAtEnd() || !client.isOpen) return;
      read(async () => {
        const hasScrolled = scrolled;
        [scrolled, changed] = [false, false];
        if (hasScrolled) await past.readLatest(client);
        showScreen();
      });
    }, FOLLOW_MS);
    return () => clearInterval(timer);
  }, [source.current, app.view.manifest.boot?.seq, pane, place, live]);
  useLayoutEffect(() => {
    if (!live && !app.dialog) box.current?.focus();
  }, [live, place, app.dialog, app.route]);

  const onScroll = ({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: { currentTarget: HTMLElement }) => {
    if (isAtEnd() && hasLeftEnd.current) app.scroll(null);
    hasLeftEnd.current = !isAtEnd();
    if (past.isComplete || busy.current || scrollHeight - clientHeight + scrollTop > NEAR_START_PX) return;
    read(() => past.readOlder(client).then(() => setOnScreen((rows) => [...rows])));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const isText = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
    if (live || !(isText || event.key === 'Escape' || event.key === 'Enter')) return;
    event.preventDefault();
    if (isText) app.type(new TextEncoder().encode(event.key));
    else app.scroll(null);
  };

  const all = useMemo(() => past.lines(onScreen), [past, onScreen]);
  const found = place && lineAt(all, place);
  // A full-screen program pads to its own height.
  const isBlank = (at: number) => all[at]?.ansi.trim() === '';
  const lines = live ? all.filter((_, at) => !isBlank(at) || !isBlank(at + 1)) : all;
  return (
    <div
      ref={box}
      class="reader"
      role="log"
      aria-live="off"
      aria-label="History"
      tabIndex={-1}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
    >
      <div>
        {lines.map((line) => (
          <StyledLine key={line.row} ansi={line.ansi} found={line === found} squeezed={live} />
        ))}
      </div>
    </div>
  );
}
