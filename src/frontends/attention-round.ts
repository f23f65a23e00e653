import type { PaneView } from '../projector/views.ts';
import { isUnseen, needsUser } from './pane-label.ts';

/** Leads once to each agent that needs the user, then to each that has finished unseen, and then starts again. */
export class AttentionRound {
  private visited: string[] = [];

  /** Going anywhere else in between starts a new round. */
  next(panes: PaneView[], focus: string): PaneView | undefined {
    if (this.visited.at(-1) !== focus) this.visited = [focus];
    const at = panes.findIndex(({ id }) => id === focus);
    const others = [...panes.slice(at + 1), ...panes.slice(0, Math.max(0, at))];
    const due = [...others.filter(needsUser), ...others.filter(isUnseen)];
    const fresh = due.find(({ id }) => !this.visited.includes(id));
    if (!fresh) this.visited = [];
    const next = fresh ?? due[0];
    if (next) this.visited.push(next.id);
    return next;
  }
}
