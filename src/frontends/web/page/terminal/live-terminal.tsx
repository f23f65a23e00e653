import { useLayoutEffect, useState } from 'preact/hooks';
import { bytesOf } from '../../../../projector/latin1.ts';
import type { PaneView } from '../../../../projector/views.ts';
import { sizeOf } from '../../../desk/viewpoint.ts';
import type { App } from '../app.ts';
import { useSubscription } from '../use-connection.ts';
import { keepClipboardKeys } from './clipboard-keys.ts';
import { Reader } from './reader.tsx';
import { useDisplay } from './use-display.ts';

const FOCUS_REPORT = /^\x1b\[[IO]$/;

/** A pane's terminal. With `wrapped`, its text is shown at the page's width in place of its own. */
export function LiveTerminal({ app, pane, wrapped }: { app: App; pane: PaneView; wrapped: boolean }) {
  const { id } = pane;
  const { host, display } = useDisplay(app);
  const { terminal } = display;
  const [isLoaded, setLoaded] = useState(false);
  const scrolled = app.scrolled?.pane === id ? app.scrolled : null;

  /** Of several windows on a pane, the one in use gives it its size. */
  const claimSize = () => {
    const [cell, box, now] = [terminal.dimensions?.css.cell, host.current, app.view.panes.get(id)];
    if (app.isPhone || !app.isLookedAt || !cell?.width || !box?.clientWidth || !now) return;
    const size = sizeOf({
      cols: Math.floor(box.clientWidth / cell.width),
      rows: Math.floor(box.clientHeight / cell.height),
    });
    if (size.cols !== now.cols || size.rows !== now.rows) app.tell('resize', { pane: id, size });
  };

  useLayoutEffect(() => {
    display.onInput((text, isBinary) => {
      const data = isBinary ? bytesOf(text) : new TextEncoder().encode(text);
      if (FOCUS_REPORT.test(text) || (id !== app.view.focus && /^\x1b\[[<M]/.test(text)))
        return app.tell('input', { pane: id, data });
      claimSize();
      app.type(data);
    });
    const copy = (text: string) => app.isLookedAt && app.attempt(() => navigator.clipboard.writeText(text));
    display.screen.onCopy(copy);
    keepClipboardKeys(terminal, copy);
    terminal.attachCustomWheelEventHandler(({ deltaY, shiftKey }) => {
      const isProgramsOwn = !shiftKey && (display.screen.isAlternate || terminal.modes.mouseTrackingMode !== 'none');
      if (!isProgramsOwn && deltaY < 0 && !app.isPhone && !app.scrolled) app.scroll({ pane: id });
      return isProgramsOwn;
    });
    const observer = new ResizeObserver(claimSize);
    if (host.current) observer.observe(host.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(claimSize, [app.client, app.isLookedAt, app.isPhone]);

  const problem = useSubscription(
    app,
    () =>
      app.client.subscribe('screen', { pane: id }, (item) => {
        if (item.type === 'snapshot') display.load(item.screen);
        else display.apply(item);
        setLoaded(true);
      }),
    [id],
  );

  const hasKeys = id === app.view.focus && !app.dialog && !scrolled && !app.isPhone;
  useLayoutEffect(() => {
    if (hasKeys) terminal.focus();
  }, [hasKeys, app.route]);

  return (
    <div class="screen">
      <div class="terminal-host" ref={host} hidden={wrapped} />
      {isLoaded && (wrapped || scrolled) && (
        <Reader app={app} pane={id} display={display} place={scrolled?.place} live={wrapped} />
      )}
      {scrolled && !wrapped && (
        <button type="button" class="to-live" onClick={() => app.scroll(null)}>
          Back to live <kbd>Esc</kbd>
        </button>
      )}
      {problem && <p class="problem">{problem}</p>}
    </div>
  );
}
