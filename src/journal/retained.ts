import { CONTROL, checkpointsOf, MANIFESTS, paneOf, type Range } from './keys.ts';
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
