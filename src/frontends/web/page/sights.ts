import type { PaneView } from '../../../projector/views.ts';
import { type Choice, commandChoices, paneChoices, pastChoices, SWITCHER_TITLE } from '../../desk/choices.ts';
import { goTo, type Sight } from '../../desk/desk.ts';
import type { App } from './app.ts';

/** The commands that only a page has, by their key after the prefix. */
export const PAGE_COMMANDS: Record<string, { title: string; run(app: App): void }> = {
  o: { title: 'Overview of all agents', run: (app) => app.go({ page: 'agents' }) },
  i: { title: "The pane's journal", run: (app) => app.go({ page: 'journal', subject: app.view.focus }) },
  Enter: { title: 'Back to the panes', run: (app) => app.go({ page: 'panes' }) },
  T: { title: 'Switch between light and dark', run: (app) => app.theme.toggle() },
};

function openSwitcher(app: App, pane?: PaneView): void {
  const own = Object.entries(PAGE_COMMANDS).map(
    ([key, { title, run }]): Choice => ({
      mark: ['›', 'quiet'],
      label: title,
      detail: `${app.keymap.prefixLabel} ${key}`,
      choose: () => run(app),
    }),
  );
  const except = app.route.page === 'panes' ? app.view.focus : '';
  const choices = [
    ...paneChoices(app, ({ id }) => app.focus(id), except),
    ...own,
    ...(pane ? commandChoices(app, pane) : []),
  ];
  app.pick(SWITCHER_TITLE, choices);
  const { dialog } = app;
  app.attempt(async () => {
    const past = await pastChoices(app);
    if (app.dialog === dialog) app.pick(SWITCHER_TITLE, [...choices, ...past]);
  });
}

function openHistory(app: App): void {
  app.go({ page: 'panes' });
  app.scroll({ pane: app.view.focus });
}

function askForFolder(app: App, initial: string): void {
  app.askText('Open a folder', initial, (typed) => {
    const folder = typed.replace(/^~(?=\/|$)/, () => app.client.hello.home);
    goTo(app, () =>
      app.client.request('workspace', { folder, size: app.view.tabSize }).catch((error) => {
        // A slip in a long path is there to be mended, not typed again.
        askForFolder(app, typed);
        throw error;
      }),
    );
  });
}

export const SIGHTS: Record<Sight, (app: App, pane?: PaneView) => void> = {
  switcher: openSwitcher,
  'new-workspace': (app, pane) => askForFolder(app, `${pane?.cwd ?? app.client.hello.home}/`),
  scroll: openHistory,
  'page-up': openHistory,
  search: (app, pane) => app.open({ type: 'search', only: pane?.id }),
  'search-all': (app) => app.open({ type: 'search' }),
  usage: (app) => app.go({ page: 'usage' }),
  trace: (app, pane) => app.go({ page: 'usage', subject: pane?.id ?? '' }),
  jobs: (app) => app.go({ page: 'jobs' }),
  sidebar: (app) => app.go({ sidebar: !app.route.sidebar }),
  help: (app) => app.open({ type: 'help' }),
  detach: (app) => app.say('Close this tab to detach. Everything keeps running.'),
};
