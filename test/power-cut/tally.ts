/** What a series of power cuts came to. */
export type Tally = {
  cuts: { start: number; load: number; flood: number; agent: number };
  /** Cuts that fell while LevelDB's log showed a table being written or compacted. */
  inCompaction: number;
  commands: number;
  conversations: number;
  verified: number;
  /** The cuts after which a start took the journal for damaged, and repaired it. */
  repairedAt: number[];
  /** For each cut with panes printing, the age of the oldest line that was lost. */
  lossesMs: number[];
  failures: string[];
};
