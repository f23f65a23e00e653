import type { Step, Tokens } from '../agents/steps.ts';

export type Totals = {
  /** The latest model of the conversation itself, not of a subagent. */
  model: string | null;
  byModel: ReadonlyMap<string, Tokens>;
  turns: number;
  toolCalls: number;
  webSearches: number;
  /** The agent's own figure for the cost, until the conversation goes on. */
  reported: { usd: number; output: number } | null;
};

export const noTotals: Totals = {
  model: null,
  byModel: new Map(),
  turns: 0,
  toolCalls: 0,
  webSearches: 0,
  reported: null,
};

const noTokens: Tokens = { input: 0, cacheWrite: 0, cached: 0, output: 0 };
const add = (a: Tokens, b: Tokens): Tokens => ({
  input: a.input + b.input,
  cacheWrite: a.cacheWrite + b.cacheWrite,
  cached: a.cached + b.cached,
  output: a.output + b.output,
});

export const allTokens = ({ byModel }: Totals): Tokens => [...byModel.values()].reduce(add, noTokens);

/** A subagent's tokens, tool calls and searches count. Its turns are part of its parent's. */
export function tally(totals: Totals, step: Step, subagent: string | null): Totals {
  switch (step.type) {
    case 'tokens': {
      const sum = add(totals.byModel.get(step.model) ?? noTokens, step.tokens);
      const reported = subagent ? totals.reported : null;
      return { ...totals, byModel: new Map(totals.byModel).set(step.model, sum), reported };
    }
    case 'tool':
      return { ...totals, toolCalls: totals.toolCalls + 1 };
    case 'searches':
      return { ...totals, webSearches: totals.webSearches + step.count };
    case 'turn':
      return subagent ? totals : { ...totals, turns: totals.turns + 1 };
    case 'inherited':
      return subagent ? totals : noTotals;
    case 'model':
      return subagent ? totals : { ...totals, model: step.model };
    case 'cost':
      return subagent ? totals : { ...totals, reported: step };
    default:
      return totals;
  }
}
