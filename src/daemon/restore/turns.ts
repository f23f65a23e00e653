/** Agents that start at the same time, once one of their kind is up. */
const AT_ONCE = 3;

type Waiter = { pane: string; kind: string; visible: boolean };

/**
 * Who may start next. The first of a kind goes alone, because several would race to refresh one login.
 * `proven` holds the kinds of which one has come up.
 */
export function nextTurns<W extends Waiter>(waiting: W[], starting: Waiter[], proven: ReadonlySet<string>): W[] {
  const admitted: W[] = [];
  for (const waiter of waiting.toSorted((a, b) => Number(b.visible) - Number(a.visible))) {
    const busy = [...starting, ...admitted];
    if (busy.length >= AT_ONCE) break;
    if (proven.has(waiter.kind) || !busy.some(({ kind }) => kind === waiter.kind)) admitted.push(waiter);
  }
  return admitted;
}
