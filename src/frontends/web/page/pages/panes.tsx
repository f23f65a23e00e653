import { useEffect, useRef, useState } from 'preact/hooks';
import { focusOf, panesOf } from '../../../../projector/manifest/layout.ts';
import type { PaneView } from '../../../../projector/views.ts';
import { COMMANDS } from '../../../desk/commands.ts';
import { count, doingOf, markOf, remarkOn, runningIn, urgencyOf } from '../../../pane-label.ts';
import type { App } from '../app.ts';
import { IconButton } from '../parts/icon.tsx';
import { KeyBar } from '../parts/key-bar.tsx';
import { CommandButton, Shape, Status, shortPath } from '../parts/labels.tsx';
import { Splits } from '../parts/splits.tsx';
import { LiveTerminal } from '../terminal/live-terminal.tsx';
import { useSubscription } from '../use-connection.ts';

function Pane({ app, pane }: { app: App; pane: PaneView }) {
  const [exact, setExact] = useState(false);
  const { isPhone } = app;
  const remark = remarkOn(pane);
  const about = [runningIn(pane), ...doingOf(pane), pane.agent?.title || shortPath(app, pane.cwd)];
  const canResume = ['held', 'stopped', 'asleep'].includes(pane.agent?.status ?? '');
  const box = useRef<HTMLElement>(null);
  const showEnd = () => {
    app.scroll(null);
    box.current?.querySelector('.reader')?.scrollTo(0, 0);
  };
  return (
    <section
      ref={box}
      class="pane"
      aria-label={pane.name}
      data-focused={pane.id === app.view.focus}
      onPointerDownCapture={() => pane.id !== app.view.focus && app.focus(pane.id)}
    >
      <header>
        <Shape mark={markOf(pane)} />
        {!isPhone && <strong>{pane.name}</strong>}
        <Status pane={pane} />
        <small>{about.filter(Boolean).join(' · ')}</small>
        {remark && !isPhone && (
          <small class={`remark ${pane.restore?.outcome === 'resumed' ? 'good' : 'asking'}`} title={remark}>
            {remark}
          </small>
        )}
        {canResume && (
          <button type="button" class="button" onClick={() => COMMANDS.resume.run(app, pane)}>
            Resume
          </button>
        )}
        {pane.jobs > 0 && (
          <button type="button" class="button" onClick={() => app.show('jobs')}>
            {count(pane.jobs, 'job')}
          </button>
        )}
        {isPhone ? (
          <button type="button" class="button" onClick={() => setExact(!exact)}>
            {exact ? 'Wrap text' : 'Full width'}
          </button>
        ) : (
          <>
            <IconButton name="history" label="History" act={() => app.scroll({ pane: pane.id })} />
            <CommandButton app={app} pane={pane} name="close" icon="close" />
          </>
        )}
      </header>
      <LiveTerminal app={app} pane={pane} wrapped={isPhone && !exact} />
      {isPhone && <KeyBar app={app} pane={pane} onSend={showEnd} />}
    </section>
  );
}

function Tabs({ app, pane }: { app: App; pane: PaneView }) {
  const { home, panes } = app.view;
  useEffect(() => {
    document.querySelector('.tabs [aria-current=true]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [home?.tab.id]);
  return (
    <header class="toolbar">
      {!app.route.sidebar && <CommandButton app={app} pane={pane} name="sidebar" icon="menu" />}
      <nav class="tabs" aria-label="Tabs" onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}>
        {home?.workspace.tabs.map((tab) => {
          const own = panesOf(tab.layout).flatMap((id) => panes.get(id) ?? []);
          const [pressing] = own.toSorted((a, b) => urgencyOf(a) - urgencyOf(b));
          return (
            <button
              key={tab.id}
              type="button"
              aria-current={tab === home.tab}
              onClick={() => app.focus(focusOf(tab))}
              onDblClick={() => COMMANDS['rename-tab'].run(app, pane)}
            >
              {pressing && <Shape mark={markOf(pressing)} />}
              <span class="name">{tab.name || own[0]?.name}</span>
            </button>
          );
        })}
      </nav>
      <CommandButton app={app} pane={pane} name="new-tab" icon="plus" />
      <span class="gap" />
      {app.view.isZoomed && <span class="status busy">zoomed</span>}
      <CommandButton app={app} pane={pane} name="split-right" icon="right" />
      <CommandButton app={app} pane={pane} name="split-down" icon="down" />
      <CommandButton app={app} pane={pane} name="zoom" icon="zoom" />
    </header>
  );
}

export function Panes({ app }: { app: App }) {
  const { view, isPhone, isLookedAt } = app;
  const { pane } = view;
  const shown = !isLookedAt || !pane ? [] : isPhone ? [pane.id] : [...view.geometry.panes.keys()];
  useSubscription(app, () => (shown.length ? app.client.subscribe('attention', { panes: shown }, () => {}) : null), [
    shown.join(),
  ]);
  useEffect(() => {
    if (isLookedAt && !isPhone) app.tell('colors', app.theme.colors);
  }, [app.client, app.theme.terminal, isLookedAt]);

  if (!pane) {
    return (
      <div class="empty">
        <p>No pane is open.</p>
        <button type="button" class="button primary" onClick={() => app.show('new-workspace')}>
          Open a folder
        </button>
      </div>
    );
  }
  if (isPhone) return <Pane key={pane.id} app={app} pane={pane} />;
  const draw = (id: string) => {
    const each = view.panes.get(id);
    return each && <Pane app={app} pane={each} />;
  };
  return (
    <>
      <Tabs app={app} pane={pane} />
      <Splits app={app} pane={draw} />
    </>
  );
}
