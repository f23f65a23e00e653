import { between, CONTROL, checkpointsOf, MANIFESTS, numberOf, pagesOf, paneOf, type Range } from './keys.ts';
import type { Reader } from './reader.ts';

/**
 * The sequence number up to which a range's events were deleted on purpose. Each deletion is recorded before it is
 * made, in the latest checkpoint of the pane or of the manifest, so that it can be told from damage.
 */
export async function trimmedIn(reader: Reader, range: Range): Promise<number> {
  const pane = paneOf(range);
  if (pane)
    return (
      (await reader.latest<{ retention: { trimmed: { seq: number } } }>(checkpointsOf(pane)))?.retention.trimmed.seq ??
      0
    );
  return range === CONTROL ? ((await reader.latest<{ trimmed: number }>(MANIFESTS))?.trimmed ?? 0) : 0;
}

/** The pages of scrollback that a pane's latest checkpoint counts on, and the store lacks. */
export async function missingPages(reader: Reader, pane: string, pageRows: number): Promise<number[]> {
  const { history } = (await reader.latest<{ history: { start: number; base: number } }>(checkpointsOf(pane))) ?? {};
  const [first, end] = history ? [Math.floor(history.start / pageRows), history.base / pageRows] : [0, 0];
  const missing = new Set(Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset));
  for await (const { key } of reader.records(pagesOf(pane), between(pagesOf(pane), first, end)))
    missing.delete(numberOf(key));
  return [...missing];
}
