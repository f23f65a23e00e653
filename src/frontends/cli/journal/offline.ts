import { readArchive, seqAt } from '../../../journal/history.ts';
import { conversations } from '../../../projector/conversations.ts';
import { emptyManifest } from '../../../projector/manifest/manifest.ts';
import { planReopening, summarise } from '../../../projector/reopen.ts';
import type { Point, Results } from '../../../protocol/requests.ts';
import { manifestAt, withJournal } from './read.ts';

export const storedHistory = (): Promise<Results['history']> =>
  withJournal(async (reader) =>
    conversations(await readArchive(reader), await manifestAt(reader)).map((known) =>
      known.endedAt === null ? { ...known, state: 'stopped' } : known,
    ),
  );

/** With the daemon down, all that was open is missing. */
export const storedPlan = (at?: Point): Promise<Results['reopen']> =>
  withJournal(async (reader) => {
    const now = await manifestAt(reader);
    const last = Math.max(0, ...(await reader.tails()).values());
    const seq = await seqAt(reader, at ?? now, now.trimmed, last);
    const steps = planReopening(await manifestAt(reader, seq + 1), emptyManifest);
    return { pane: '', steps: steps.map((step) => summarise(step, step.pane.id)) };
  });
