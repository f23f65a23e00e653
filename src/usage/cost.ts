import type { Settings } from '../platform/settings.ts';
import { allTokens, type Totals } from './totals.ts';

export type Prices = Settings['prices'];
export type Cost = { usd: number; source: 'agent' | 'settings' };

/** Null unless every token has a known price. */
export function costOf(totals: Totals, prices: Prices): Cost | null {
  const { reported, byModel } = totals;
  // A run that was killed wrote no figure, so a later one can be short of the whole.
  if (reported && reported.output >= allTokens(totals).output) return { usd: reported.usd, source: 'agent' };
  const parts = [...byModel].flatMap(([model, tokens]) => {
    const price = prices[model];
    return [
      { count: tokens.input, rate: price?.input },
      { count: tokens.cacheWrite, rate: price?.cache_write },
      { count: tokens.cached, rate: price?.cached },
      { count: tokens.output, rate: price?.output },
    ];
  });
  if (!parts.length || parts.some(({ count, rate }) => count > 0 && rate === undefined)) return null;
  return { usd: parts.reduce((sum, { count, rate = 0 }) => sum + count * rate, 0) / 1e6, source: 'settings' };
}
