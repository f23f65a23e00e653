import type { Results } from '../../protocol/requests.ts';
import { count } from '../pane-label.ts';
import type { Desk } from './desk.ts';

export type Hit = Results['search']['hits'][number];

export const INVITATION = 'Case matters if you type a capital';
const HITS_A_PANE = 200;
/** A search reads every history, so it waits for a pause in the typing. */
export const PAUSE_MS = 120;

/** Searches every pane or `only` one: the focused pane's hits first, and each pane's newest first. */
export async function searchHistory({ client, view }: Desk, text: string, only?: string) {
  if (!text) return { text, hits: [], outcome: INVITATION };
  const found = await client.request('search', { text, latest: HITS_A_PANE });
  const byPane = new Map<string, Hit[]>([[view.focus, []]]);
  for (const hit of found.hits)
    if (hit.pane === (only ?? hit.pane)) byPane.set(hit.pane, [hit, ...(byPane.get(hit.pane) ?? [])]);
  const groups = [...byPane.values()].filter(({ length }) => length);
  const hits = groups.flat();
  const more = found.cut || groups.some(({ length }) => length === HITS_A_PANE);
  const summary = `${count(hits.length, 'line')} in ${count(groups.length, 'pane')}`;
  const outcome = `${summary}${more ? `, at most the latest ${HITS_A_PANE} of each` : ''} · Enter goes there`;
  return { text, hits, outcome: hits.length ? outcome : 'Nothing matches' };
}
