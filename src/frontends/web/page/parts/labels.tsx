import type { PaneView } from '../../../../projector/views.ts';
import { COMMANDS, type CommandName } from '../../../desk/commands.ts';
import { type Mark, markOf, statusWord } from '../../../pane-label.ts';
import type { App } from '../app.ts';
import { IconButton, type IconName } from './icon.tsx';

export const Shape = ({ mark: [shape, tone] }: { mark: Mark }) => (
  <span class={`shape ${tone}`} aria-hidden="true">
    {shape}
  </span>
);

export const Status = ({ pane }: { pane: PaneView }) =>
  pane.agent && <span class={`status ${markOf(pane)[1]}`}>{statusWord(pane)}</span>;

export const CommandButton = ({
  app,
  pane,
  name,
  icon,
}: {
  app: App;
  pane: PaneView;
  name: CommandName;
  icon: IconName;
}) => <IconButton name={icon} label={COMMANDS[name].title} act={() => COMMANDS[name].run(app, pane)} />;

export const shortPath = ({ client }: App, path: string): string =>
  `${path}/`.startsWith(`${client.hello.home}/`) ? `~${path.slice(client.hello.home.length)}` : path;
