import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { App } from '../app.ts';
import { Display } from './display.ts';

/** A terminal for as long as a component is there, shown in the element that is given `host`. */
export function useDisplay(app: App) {
  const host = useRef<HTMLDivElement>(null);
  const fontSize = app.isPhone ? 11 : 13;
  const display = useMemo(() => new Display(app.theme.terminal, fontSize), []);
  useLayoutEffect(() => {
    if (host.current) display.terminal.open(host.current);
    return () => display.terminal.dispose();
  }, []);
  useLayoutEffect(() => {
    display.terminal.options = { theme: app.theme.terminal, fontSize };
  }, [app.theme.terminal, fontSize]);
  return { host, display };
}
