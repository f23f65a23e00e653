import type { Doing } from '../journal/events.ts';
import type { Step } from './steps.ts';

const MAX_NAME_LENGTH = 100;

/** What an agent is doing within a turn, folded from its transcripts. */
export class Progress {
  private readonly tools = new Map<string, string>();
  /** For each subagent, when it last began a turn and when it last ended one. */
  private readonly subagents = new Map<string, { began: number; ended: number }>();
  private failedTool: string | null = null;
  private movedOnAt = 0;

  take(step: Step, subagent: string | null): void {
    if (subagent) {
      if (step.type === 'turn') this.note(subagent, { began: step.time });
      if (step.type === 'turn.ended') this.taskEnded(subagent, step.time);
      return;
    }
    if (step.type === 'prompt' || step.type === 'inference' || step.type === 'turn.ended') this.movedOnAt = step.time;
    if (step.type === 'turn' || step.type === 'turn.ended') this.tools.clear();
    if (step.type === 'turn') this.failedTool = null;
    if (step.type === 'tool') this.tools.set(step.id, step.name.slice(0, MAX_NAME_LENGTH));
    if (step.type === 'tool.ended') {
      this.failedTool = (step.failed && this.tools.get(step.id)) || null;
      this.tools.delete(step.id);
    }
  }

  taskEnded(id: string, time: number): void {
    this.note(id, { ended: time });
  }

  /** `compactingSince` is when the agent last began to compact, or 0. */
  doing(inTurn: boolean, compactingSince: number): Doing {
    return {
      tool: (inTurn && [...this.tools.values()].at(-1)) || null,
      failedTool: this.failedTool,
      subagents: [...this.subagents.values()].filter(({ began, ended }) => began > ended).length,
      compacting: inTurn && compactingSince > this.movedOnAt,
    };
  }

  private note(id: string, change: { began: number } | { ended: number }): void {
    this.subagents.set(id, { began: 0, ended: 0, ...this.subagents.get(id), ...change });
  }
}
