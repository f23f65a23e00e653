import type { PaneView } from '../../../../projector/views.ts';
import { pastChoices } from '../../../desk/choices.ts';
import { count, doingOf, markOf, remarkOn, urgencyOf } from '../../../pane-label.ts';
import type { App } from '../app.ts';
import { Shape, Status, shortPath } from '../parts/labels.tsx';
import { Page } from '../parts/page.tsx';
import { useAnswer } from '../use-connection.ts';

const GROUPS = ['Need you', 'Finished', 'Working', 'At rest'];
const PAST_LISTED = 8;

function Card({ app, pane }: { app: App; pane: PaneView }) {
  const remark = remarkOn(pane);
  const about = [pane.agent?.kind, shortPath(app, pane.cwd), ...doingOf(pane), pane.jobs && count(pane.jobs, 'job')];
  return (
    <button type="button" class={`card urgency-${urgencyOf(pane)}`} onClick={() => app.focus(pane.id)}>
      <span class="card-top">
        <Shape mark={markOf(pane)} />
        <strong>{pane.name}</strong>
        <Status pane={pane} />
      </span>
      {pane.agent?.title && <span class="card-title">{pane.agent.title}</span>}
      <small>{about.filter(Boolean).join(' · ')}</small>
      {remark && <small class={pane.restore?.outcome === 'resumed' ? 'good' : 'asking'}>{remark}</small>}
    </button>
  );
}

export function Agents({ app }: { app: App }) {
  const all = [...app.view.panes.values()];
  const agents = all.filter(({ agent }) => agent);
  const [past = []] = useAnswer(app, () => pastChoices(app), [agents.map(({ agent }) => agent?.sessionId).join()]);
  const groups = [
    ...GROUPS.map((title, urgency) => ({ title, panes: agents.filter((pane) => urgencyOf(pane) === urgency) })),
    // A phone starts here, so its other panes are here too.
    { title: 'Other panes', panes: app.isPhone ? all.filter(({ agent }) => !agent) : [] },
  ];
  return (
    <Page
      title="Agents"
      lead={
        agents.length
          ? `${count(agents.length, 'agent')} in ${count(all.length, 'pane')}`
          : 'Start claude or codex in a pane, and it shows here.'
      }
    >
      {groups.map(
        ({ title, panes }) =>
          panes.length > 0 && (
            <section key={title} aria-label={title}>
              <h2>
                {title} <span class="badge">{panes.length}</span>
              </h2>
              <div class="cards">
                {panes.map((pane) => (
                  <Card key={pane.id} app={app} pane={pane} />
                ))}
              </div>
            </section>
          ),
      )}
      {past.length > 0 && (
        <section aria-label="Past conversations">
          <h2>Past conversations</h2>
          <div class="list">
            {past.slice(0, PAST_LISTED).map(({ label, detail, choose }) => (
              <div key={detail + label} class="item">
                <span class="name">{label}</span>
                <small>{detail}</small>
                <button type="button" class="button" onClick={choose}>
                  Resume
                </button>
              </div>
            ))}
          </div>
          {past.length > PAST_LISTED && (
            <button type="button" class="button more" onClick={() => app.pick('Resume a past conversation', past)}>
              All {past.length}
            </button>
          )}
        </section>
      )}
    </Page>
  );
}
