import { useState } from 'preact/hooks';
import { localTime } from '../../../../platform/time.ts';
import type { Turn } from '../../../../usage/timeline.ts';
import { COLUMNS } from '../../../../usage/top-table.ts';
import { duration, labelOf, lastOf } from '../../../../usage/trace-chart.ts';
import type { OwnItems } from '../../messages.ts';
import type { App } from '../app.ts';
import { Page } from '../parts/page.tsx';
import { useSubscription } from '../use-connection.ts';

function TurnChart({ turn }: { turn: Turn }) {
  const { number, prompt, start, end, outcome, spans } = turn;
  const last = lastOf(turn);
  const percent = (ms: number) => `${(100 * Math.max(0, ms)) / Math.max(1, last - start)}%`;
  return (
    <div class="turn">
      <div class="item">
        <strong>{number}</strong>
        <span class="name">{prompt}</span>
        <small>
          {localTime(start).slice(5)} · {duration(end - start)}
        </small>
        <span class={`status ${{ done: 'good', failed: 'bad', interrupted: 'quiet', unfinished: 'busy' }[outcome]}`}>
          {outcome}
        </span>
      </div>
      {spans.map((span, at) => (
        <div key={at} class="span" title={span.detail}>
          <span class="name">{labelOf(span)}</span>
          <span class="track">
            <span
              class={`bar ${span.failed ? 'failed' : span.type}`}
              style={{ left: percent(span.start - start), width: percent((span.end ?? last) - span.start) }}
            />
          </span>
          <small>{span.end === null ? 'open' : duration(span.end - span.start)}</small>
        </div>
      ))}
    </div>
  );
}

function Trace({ app, pane }: { app: App; pane: string }) {
  const [trace, setTrace] = useState<OwnItems['trace']>();
  const problem = useSubscription(app, () => app.client.watch('trace', { pane }, setTrace), [pane]);
  return (
    <section aria-label="Trace">
      <h2>
        Trace of {app.view.panes.get(pane)?.name}
        <span class="legend">
          <i class="bar inference" /> inference <i class="bar tool" /> tool <i class="bar search" /> search{' '}
          <i class="bar failed" /> failed
        </span>
      </h2>
      {problem && <p class="problem">{problem}</p>}
      {trace?.turns.length === 0 && <p class="quiet">No turns yet.</p>}
      {trace?.turns.toReversed().map((turn) => (
        <TurnChart key={turn.number} turn={turn} />
      ))}
    </section>
  );
}

export function Usage({ app }: { app: App }) {
  const [usage, setUsage] = useState<OwnItems['usage']>();
  const problem = useSubscription(app, () => app.client.watch('usage', {}, setUsage), []);
  const { rows = [], problems = [] } = usage ?? {};
  const traced = (rows.find(({ pane }) => pane === app.route.subject) ?? rows[0])?.pane;
  const columns = COLUMNS.filter(({ title }) => title !== 'PANE');
  return (
    <Page
      title="Usage"
      lead={
        !usage ? 'Reading transcripts…' : rows.length ? 'Choose an agent to see its trace.' : 'No pane has an agent.'
      }
    >
      {[problem ?? [], problems].flat().map((text) => (
        <p key={text} class="problem">
          {text}
        </p>
      ))}
      {rows.length > 0 && (
        <div class="list table">
          <table>
            <thead>
              <tr>
                {columns.map(({ title, left }) => (
                  <th key={title} class={left ? '' : 'number'}>
                    {title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row) => (
                <tr key={row.pane} aria-current={row.pane === traced}>
                  {columns.map(({ title, left, cell }) => (
                    <td key={title} class={left ? '' : 'number'}>
                      {title === 'NAME' ? (
                        <button type="button" onClick={() => app.go({ subject: row.pane })}>
                          {cell(row)}
                        </button>
                      ) : (
                        cell(row)
                      )}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {traced && <Trace key={traced} app={app} pane={traced} />}
    </Page>
  );
}
