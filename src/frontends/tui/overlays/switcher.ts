import { basename } from 'node:path';
import { localTime } from '../../../platform/time.ts';
import type { PaneView } from '../../../projector/views.ts';
import { detailsOf, isUnseen, needsUser, runningIn } from '../../pane-label.ts';
import { dim, lookOf } from '../draw/theme.ts';
import type { Tui } from '../tui.ts';
import { type Choice, Picker } from './picker.ts';

export function paneChoices({ view }: Tui, choose: (pane: PaneView) => void): Choice[] {
  const places = new Map(
    view.manifest.workspaces.flatMap(({ name, tabs }) =>
      tabs.map((tab, at) => [tab.id, `${name} ${at + 1} ${tab.name}`.trimEnd()]),
    ),
  );
  const others = [...view.panes.values()].filter(({ id }) => id !== view.focus);
  const rank = (pane: PaneView) => (pane.id === view.previous ? 0 : needsUser(pane) ? 1 : isUnseen(pane) ? 2 : 3);
  return others
    .toSorted((a, b) => rank(a) - rank(b))
    .map((pane) => {
      const [mark, color] = lookOf(pane);
      const detail = [places.get(pane.tab), runningIn(pane), pane.agent?.status, ...detailsOf(pane), pane.agent?.title]
        .filter(Boolean)
        .join(' · ');
      return { mark: color(mark), label: pane.name, detail, choose: () => choose(pane) };
    });
}

/** One search over every pane, every past conversation and the commands. */
export function openSwitcher(tui: Tui, commands: Choice[]): void {
  const picker = new Picker('Go to a pane, a past conversation or a command', [
    ...paneChoices(tui, ({ id }) => tui.focus(id)),
    ...commands,
  ]);
  tui.open(picker);
  tui.attempt(async () => {
    const past = (await tui.client.request('history', {})).filter(({ endedAt, sessionId }) => endedAt && sessionId);
    picker.add(
      past.reverse().map(({ sessionId, kind, title, launch, endedAt, paneName }) => ({
        mark: dim('↺'),
        label: title || paneName,
        detail: `${basename(launch.cwd)} · past ${kind} · ${localTime(endedAt ?? 0).slice(0, 16)}`,
        choose: () => tui.goTo(() => tui.client.request('resume', { wanted: sessionId ?? '' })),
      })),
    );
  });
}
