import type { Outcome, Step } from '../agents/steps.ts';

/** `end` is null for a tool call that has no result. */
export type Span = {
  type: 'inference' | 'tool' | 'search';
  name: string;
  detail: string;
  start: number;
  end: number | null;
  failed: boolean;
  subagent: string | null;
};

/** `end` is the time of its latest step while it is `unfinished`: still running, or cut off. */
export type Turn = {
  number: number;
  prompt: string;
  start: number;
  end: number;
  outcome: Outcome | 'unfinished';
  spans: Span[];
};

/** Where the conversation, or one subagent, has got to. `since` is when the model could last have been called. */
type Lane = { since: number; model: string; response: { id: string; span: Span } | null; calls: Map<string, Span> };

/** Folds steps into the latest `keep` turns. A subagent's steps must follow those of the turn that they fall in. */
export class Timeline {
  private readonly kept: Turn[] = [];
  private readonly lanes = new Map<string | null, Lane>();

  constructor(private readonly keep: number) {}

  get turns(): Turn[] {
    return this.kept.map((turn) => ({ ...turn, spans: turn.spans.toSorted((a, b) => a.start - b.start) }));
  }

  add(step: Step, subagent: string | null): void {
    const lane = this.lanes.get(subagent) ?? { since: 0, model: '', response: null, calls: new Map<string, Span>() };
    this.lanes.set(subagent, lane);
    if (step.type === 'model') lane.model = step.model;
    if (step.type === 'inherited' && !subagent) this.kept.length = 0;
    if (!('time' in step)) return;
    const { time } = step;
    if (step.type === 'turn') {
      lane.calls.clear();
      if (!subagent) this.begin(time);
    }
    const turn = subagent ? this.kept.findLast(({ start }) => start <= time) : this.kept.at(-1);
    const own = !subagent && turn?.outcome === 'unfinished' ? turn : undefined;
    const open = (type: Span['type'], name: string, detail: string, start: number, end: number | null): Span => {
      const span = { type, name, detail, start, end, failed: false, subagent };
      turn?.spans.push(span);
      return span;
    };
    switch (step.type) {
      case 'prompt':
        if (own) own.prompt ||= step.text;
        break;
      case 'inference':
        if (lane.response?.id === step.id) lane.response.span.end = time;
        else lane.response = { id: step.id, span: open('inference', lane.model, '', lane.since || time, time) };
        break;
      case 'tool':
        lane.calls.set(step.id, open('tool', step.name, step.detail, time, null));
        break;
      case 'tool.ended':
        Object.assign(lane.calls.get(step.id) ?? {}, { end: time, failed: step.failed });
        lane.calls.delete(step.id);
        break;
      case 'search.shown':
        open('search', 'web search', step.query, time, time);
        break;
      case 'turn.ended':
        if (own) own.outcome = step.outcome;
        break;
    }
    lane.since = time;
    if (own) own.end = Math.max(own.end, time);
  }

  private begin(time: number): void {
    const number = (this.kept.at(-1)?.number ?? 0) + 1;
    this.kept.push({ number, prompt: '', start: time, end: time, outcome: 'unfinished', spans: [] });
    if (this.kept.length > this.keep) this.kept.shift();
  }
}
