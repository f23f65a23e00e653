/** A point in a pane's output: an event's sequence number, and how many bytes the pane had printed by then. */
export type Mark = { seq: number; bytes: number };

/** What is kept of a pane: the checkpoints at `marks`, and its events after `trimmed`. The rest was deleted on purpose. */
export type Retention = { marks: Mark[]; trimmed: Mark };

const KEPT_BYTES = 2 << 20;
const KEPT_CHECKPOINTS = 8;

/** What to keep once there is a checkpoint at `latest`. The one before it stays too, in case `latest` is damaged. */
export function retain(
  previous: Retention | undefined,
  { seq, bytes, cleared = 0 }: Mark & { cleared?: number },
): Retention {
  if (cleared > (previous?.trimmed.seq ?? 0)) return { marks: [{ seq, bytes }], trimmed: { seq, bytes } };
  const isNear = (mark: Mark) => bytes - mark.bytes <= KEPT_BYTES;
  const older = (previous?.marks ?? []).filter((mark) => mark.seq < seq);
  const marks = [...older.filter((mark) => isNear(mark) || mark === older.at(-1)), { seq, bytes }].slice(
    -KEPT_CHECKPOINTS,
  );
  const trimmed = previous?.trimmed ?? { seq: 0, bytes: 0 };
  const fromTheStart = trimmed.seq === 0 && isNear(trimmed);
  return { marks, trimmed: fromTheStart ? trimmed : (marks.find(isNear) ?? trimmed) };
}
