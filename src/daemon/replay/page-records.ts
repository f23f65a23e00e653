import { encode } from '../../journal/codec.ts';
import { keyOf, pagesOf } from '../../journal/keys.ts';
import type { Page } from '../../projector/replay/history.ts';

/** A page as the journal has it. It crosses to the worker as one copy, where its rows would be cloned one by one. */
export type PageRecord = [index: number, record: Uint8Array];

export const recordsOf = (pane: string, pages: Page[]): PageRecord[] =>
  pages.map(([index, rows]) => [index, encode(keyOf(pagesOf(pane), index), rows)]);

const EMPTY_BYTES = encode('', []).length;

/** A repair stores an empty page in place of one that was lost. */
export const hasRows = ([, record]: PageRecord): boolean => record.length > EMPTY_BYTES;
