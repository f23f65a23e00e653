import type { PaneView } from '../projector/views.ts';
import { isUnseen, needsUser } from './pane-label.ts';

/** Leads once to each agent that needs the user, then to each that has finished unseen, and then starts again. */
export class AttentionRound {
  private visited: string[] = [];
  private ledTo = '';

  /** Call it at each change: an agent that was answered, and asks again, has a new turn in this round. */
  update(panes: Map<string, PaneView>): void {
    this.visited = this.visited.filter((id) => {
      const pane = panes.get(id);
      return pane && (needsUser(pane) || isUnseen(pane));
    });
  }

  /** Going anywhere else in between starts a new round. */
  next(panes: PaneView[], focus: string): PaneView | undefined {
    if (this.ledTo !== focus) this.visited = [focus];
    const at = panes.findIndex(({ id }) => id === focus);
    const others = [...panes.slice(at + 1), ...panes.slice(0, Math.max(0, at))];
    const due = [...others.filter(needsUser), ...others.filter(isUnseen)];
    const fresh = due.find(({ id }) => !this.visited.includes(id));
    if (!fresh) this.visited = [];
    const next = fresh ?? due[0];
    this.ledTo = next?.id ?? focus;
    this.visited.push(this.ledTo);
    return next;
  }
}
