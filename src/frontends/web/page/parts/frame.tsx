import { useLayoutEffect } from 'preact/hooks';
import { healthWarning } from '../../../../projector/views.ts';
import { urgencyOf } from '../../../pane-label.ts';
import type { App } from '../app.ts';
import { Agents } from '../pages/agents.tsx';
import { Jobs } from '../pages/jobs.tsx';
import { Journal } from '../pages/journal.tsx';
import { Panes } from '../pages/panes.tsx';
import { Usage } from '../pages/usage.tsx';
import { Dialogs } from './dialogs.tsx';
import { IconButton } from './icon.tsx';
import { PAGE_TITLES, Sidebar } from './sidebar.tsx';
import { Summary } from './summary.tsx';

const PAGES = { panes: Panes, agents: Agents, jobs: Jobs, usage: Usage, journal: Journal };

function PhoneBar({ app, due }: { app: App; due: number }) {
  const { page } = app.route;
  const openDrawer = () => {
    app.drawerOpen = true;
    app.redraw();
  };
  return (
    <header class="phone-bar">
      <IconButton name="menu" label="Menu" act={openDrawer} />
      <h1>{page === 'panes' ? app.view.pane?.name : PAGE_TITLES[page]}</h1>
      {page !== 'agents' && (
        <button type="button" class="button" onClick={() => app.go({ page: 'agents' })}>
          Agents {due > 0 && <span class="badge asking">{due}</span>}
        </button>
      )}
      <IconButton name="search" label="Go to anything" act={() => app.show('switcher', app.view.pane)} />
    </header>
  );
}

export function Frame({ app }: { app: App }) {
  const { route, view, isPhone, trouble } = app;
  const due = [...view.panes.values()].filter((pane) => urgencyOf(pane) < 2).length;
  useLayoutEffect(() => {
    document.title = due ? `(${due}) Sarkos` : 'Sarkos';
  }, [due]);
  const warning = trouble ? `Reconnecting: ${trouble}. Keys typed now are not sent.` : healthWarning(view.health);
  const banner = warning && (
    <p class="banner" role="alert">
      {warning}
    </p>
  );
  if (!app.client) return banner || null;
  const Page = PAGES[route.page];
  /** A click on a button or a heading around the panes leaves the keyboard in the terminal. */
  const keepFocus = (event: MouseEvent) => {
    const isAround = !(event.target as Element).closest('.screen, .banner, dialog');
    if (route.page === 'panes' && !isPhone && isAround) event.preventDefault();
  };
  return (
    <div class={isPhone ? 'frame phone' : 'frame'} onMouseDownCapture={keepFocus}>
      {(isPhone ? app.drawerOpen : route.sidebar) && <Sidebar app={app} due={due} />}
      {isPhone && app.drawerOpen && (
        <button type="button" class="scrim" aria-label="Close the menu" onClick={() => app.go({})} />
      )}
      <main>
        {isPhone && <PhoneBar app={app} due={due} />}
        {banner}
        {!(isPhone && route.page === 'panes') && <Summary app={app} />}
        <Page app={app} />
      </main>
      <div class="toasts" role="status">
        {app.afterPrefix && (
          <p>
            <kbd>{app.keymap.prefixLabel}</kbd> then <kbd>{app.keymap.labelOf('switcher')}</kbd> to go anywhere, or{' '}
            <kbd>{app.keymap.labelOf('help')}</kbd> for every key
          </p>
        )}
        {app.message && <p>{app.message}</p>}
      </div>
      <Dialogs app={app} />
    </div>
  );
}
