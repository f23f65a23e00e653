import { SUMMARY_MS, summaryOf } from '../../../desk/summary.ts';
import { markOf } from '../../../pane-label.ts';
import type { App } from '../app.ts';
import { IconButton } from './icon.tsx';
import { Shape } from './labels.tsx';

const MAX_LISTED = 5;

/** What came back after a restart. It takes no keys, and covers no part of a pane. */
export function Summary({ app }: { app: App }) {
  const { boot } = app.view.manifest;
  const panes = [...app.view.panes.values()];
  const isDue = boot && app.route.summarised !== boot.seq && Date.now() - boot.time < SUMMARY_MS;
  if (!isDue || !panes.some(({ restore }) => restore)) return null;
  const { headline, resuming, waiting } = summaryOf(panes);
  return (
    <aside class="summary" aria-label="After the restart">
      <p>
        <strong>After the restart:</strong> {headline}
        {resuming > 0 && `, ${resuming} still resuming`}
      </p>
      {waiting.slice(0, MAX_LISTED).map(({ pane, why }) => (
        <button key={pane.id} type="button" class="row" title={why} onClick={() => app.focus(pane.id)}>
          <Shape mark={markOf(pane)} />
          <span class="name">
            {pane.name}: {why}
          </span>
        </button>
      ))}
      {waiting.length > MAX_LISTED && <small>and {waiting.length - MAX_LISTED} more</small>}
      <IconButton name="close" label="Dismiss" act={() => app.go({ summarised: boot.seq })} />
    </aside>
  );
}
