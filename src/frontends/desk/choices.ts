import fuzzysort from 'fuzzysort';
import { localTime } from '../../platform/time.ts';
import type { PaneView } from '../../projector/views.ts';
import { detailsOf, type Mark, markOf, runningIn, urgencyOf } from '../pane-label.ts';
import { commandEntries } from './commands.ts';
import { type Desk, goTo } from './desk.ts';

/** The label and the detail are plain text, and both are searched. */
export type Choice = { mark: Mark; label: string; detail: string; choose(): void };

export const SWITCHER_TITLE = 'Go to a pane, a past conversation or a command';

export const matching = (query: string, choices: Choice[]): Choice[] =>
  query.trim()
    ? fuzzysort.go(query.trim(), choices, { keys: ['label', 'detail'], limit: 0, threshold: 0 }).map(({ obj }) => obj)
    : choices;

/** The other panes: the last one first, then those that need the user. */
export function paneChoices({ view }: Desk, choose: (pane: PaneView) => void, except = view.focus): Choice[] {
  const places = new Map(
    view.manifest.workspaces.flatMap(({ name, tabs }) =>
      tabs.map((tab, at) => [tab.id, `${name} ${at + 1} ${tab.name}`.trimEnd()]),
    ),
  );
  const rank = (pane: PaneView) => (pane.id === view.previous ? -1 : Math.min(2, urgencyOf(pane)));
  return [...view.panes.values()]
    .filter(({ id }) => id !== except)
    .sort((a, b) => rank(a) - rank(b))
    .map((pane) => {
      const words = [places.get(pane.tab), runningIn(pane), pane.agent?.status, ...detailsOf(pane), pane.agent?.title];
      return {
        mark: markOf(pane),
        label: pane.name,
        detail: words.filter(Boolean).join(' · '),
        choose: () => choose(pane),
      };
    });
}

export const commandChoices = (desk: Desk, pane: PaneView): Choice[] =>
  commandEntries()
    .filter(([name]) => name !== 'switcher')
    .map(([name, { title, run }]) => ({
      mark: ['›', 'quiet'],
      label: title,
      detail: desk.keymap.chordOf(name),
      choose: () => run(desk, pane),
    }));

/** The conversations that have ended, latest first. */
export async function pastChoices(desk: Desk): Promise<Choice[]> {
  const past = (await desk.client.request('history', {})).filter(({ endedAt, sessionId }) => endedAt && sessionId);
  return past.reverse().map(({ sessionId, kind, title, launch, endedAt, paneName }) => ({
    mark: ['↺', 'quiet'],
    label: title || paneName,
    detail: `${launch.cwd.split('/').pop()} · past ${kind} · ${localTime(endedAt ?? 0).slice(0, 16)}`,
    choose: () => goTo(desk, () => desk.client.request('resume', { wanted: sessionId ?? '' })),
  }));
}
