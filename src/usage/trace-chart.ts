import { localTime } from '../platform/time.ts';
import type { Span, Turn } from './timeline.ts';
import type { Trace } from './trace.ts';

const BAR_CELLS = 30;
const FILL = { inference: '░', tool: '█', search: '◆' };

function duration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, ms)}ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)}s`;
  const [minutes, seconds] = [Math.floor(ms / 60_000), Math.floor(ms / 1000) % 60];
  return minutes < 60 ? `${minutes}m${seconds}s` : `${Math.floor(minutes / 60)}h${minutes % 60}m`;
}

function labelOf({ type, name, detail, failed, subagent }: Span): string {
  const words = [
    subagent && `[${subagent}]`,
    type === 'inference' && type,
    name,
    failed && '(failed)',
    detail.slice(0, 60),
  ];
  return words.filter(Boolean).join(' ');
}

/** A turn's heading, then a bar for each span. The scale takes in subagents that outlive the turn. */
function chartOf({ number, prompt, start, end, outcome, spans }: Turn): string[] {
  const last = spans.reduce((latest, span) => Math.max(latest, span.end ?? span.start), end);
  const cellOf = (time: number) => Math.round((Math.max(0, time - start) / Math.max(1, last - start)) * BAR_CELLS);
  const bars = spans.map((span) => {
    const from = Math.min(cellOf(span.start), BAR_CELLS - 1);
    const bar = ' '.repeat(from) + FILL[span.type].repeat(Math.max(1, cellOf(span.end ?? last) - from));
    const took = span.end === null ? 'open' : duration(span.end - span.start);
    return `  │${bar.padEnd(BAR_CELLS)}│ ${took.padStart(6)}  ${labelOf(span)}`;
  });
  return [`turn ${number}  ${localTime(start)}  ${duration(end - start)}  ${outcome}  ${prompt.slice(0, 60)}`, ...bars];
}

/** Every turn of a trace. The lines hold what the agent wrote, so they are not yet safe to print. */
export function traceChart({ pane, turns, earlierTurns }: Trace): string[] {
  if (!turns.length) return ['No turns yet.'];
  const note = `Earlier turns left out: ${earlierTurns}. "sarkos trace ${pane} --last ${earlierTurns + turns.length}" shows all.`;
  return [...(earlierTurns ? [note] : []), ...turns.flatMap(chartOf)];
}
