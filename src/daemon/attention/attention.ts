import { Observable } from 'rxjs';
import type { Recorder } from '../recorder.ts';

/** Which panes the user is looking at. A finished turn in one of them counts as seen. */
export class Attention {
  private readonly looks = new Set<string[]>();

  constructor(private readonly recorder: Recorder) {
    recorder.events$.subscribe((event) => {
      if (event.type === 'agent.activity' && this.isOn(event.pane)) queueMicrotask(() => this.see(event.pane));
    });
  }

  isOn(pane: string): boolean {
    return [...this.looks].some((panes) => panes.includes(pane));
  }

  /** The user looks at these panes until the subscription ends. */
  hold(panes: string[]): Observable<never> {
    return new Observable(() => {
      this.looks.add(panes);
      for (const pane of panes) this.see(pane);
      return () => this.looks.delete(panes);
    });
  }

  private see(pane: string): void {
    if (this.recorder.pane(pane)?.agent?.unseen) this.recorder.record({ type: 'agent.seen', pane });
  }
}
