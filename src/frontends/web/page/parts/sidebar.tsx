import { useLayoutEffect, useRef } from 'preact/hooks';
import { focusOf, panesOf } from '../../../../projector/manifest/layout.ts';
import type { PaneView } from '../../../../projector/views.ts';
import { count, doingOf, markOf, remarkOn, runningIn } from '../../../pane-label.ts';
import type { App } from '../app.ts';
import { canAskToNotify } from '../notifications.ts';
import { Icon, IconButton } from './icon.tsx';
import { Shape, Status, shortPath } from './labels.tsx';

export const PAGE_TITLES = { agents: 'Agents', jobs: 'Jobs', usage: 'Usage', journal: 'Journal' };

function PaneRow({ app, pane, isSplit }: { app: App; pane: PaneView; isSplit: boolean }) {
  const about = [runningIn(pane), ...doingOf(pane), pane.jobs && count(pane.jobs, 'job'), pane.agent?.title];
  const remark = remarkOn(pane);
  return (
    <button
      type="button"
      class={isSplit ? 'row split' : 'row'}
      aria-current={app.route.page === 'panes' && pane.id === app.view.focus}
      onClick={() => app.focus(pane.id)}
    >
      <Shape mark={markOf(pane)} />
      <span class="name">{pane.name}</span>
      <Status pane={pane} />
      {about.some(Boolean) && <small>{about.filter(Boolean).join(' · ')}</small>}
      {remark && (
        <small class={pane.restore?.outcome === 'resumed' ? 'good' : 'asking'} title={remark}>
          {remark}
        </small>
      )}
    </button>
  );
}

export function Sidebar({ app, due }: { app: App; due: number }) {
  const { view, route } = app;
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
  }, [view.focus]);
  const jobs = [...view.panes.values()].reduce((sum, pane) => sum + pane.jobs, 0);
  return (
    <nav class="sidebar" aria-label="Workspaces">
      <div class="brand">
        <img src="icon.svg" alt="" width="20" height="20" />
        <strong>Sarkos</strong>
        {canAskToNotify() && (
          <IconButton
            name="bell"
            label="Turn on notifications"
            act={() => void Notification.requestPermission().then(() => app.redraw())}
          />
        )}
        <IconButton name="theme" label="Switch between light and dark" act={() => app.theme.toggle()} />
        {!app.isPhone && <IconButton name="keys" label="List the keys" act={() => app.show('help')} />}
      </div>
      <button type="button" class="go-to" onClick={() => app.show('switcher', view.pane)}>
        Go to anything <kbd>{app.keymap.chordOf('switcher')}</kbd>
      </button>
      {(['agents', 'jobs', 'usage', 'journal'] as const).map((page) => (
        <button
          key={page}
          type="button"
          class="row link"
          aria-current={route.page === page}
          onClick={() => app.go({ page, subject: view.focus })}
        >
          <Icon name={page} />
          <span class="name">{PAGE_TITLES[page]}</span>
          {page === 'agents' && due > 0 && <span class="badge asking">{due}</span>}
          {page === 'jobs' && jobs > 0 && <span class="badge">{jobs}</span>}
        </button>
      ))}
      <button type="button" class="row link" onClick={() => app.show('search-all')}>
        <Icon name="search" />
        <span class="name">Search history</span>
      </button>
      <div class="workspaces" ref={list}>
        {view.manifest.workspaces.map((workspace) => (
          <section key={workspace.folder}>
            <button
              type="button"
              class="heading"
              title={shortPath(app, workspace.folder)}
              onClick={() => app.focus(focusOf(workspace))}
            >
              {workspace.name}
            </button>
            {workspace.tabs.flatMap(({ layout }) =>
              panesOf(layout).map((id, nth) => {
                const pane = view.panes.get(id);
                return pane && <PaneRow key={id} app={app} pane={pane} isSplit={nth > 0} />;
              }),
            )}
          </section>
        ))}
      </div>
      <button type="button" class="row link" onClick={() => app.show('new-workspace', view.pane)}>
        <Icon name="plus" />
        <span class="name">Open a folder</span>
      </button>
    </nav>
  );
}
