import type { Identity } from '../journal/events.ts';

/** A conversation that cannot be named for certain, so that its pane is held. */
export const oneOf = (candidates: string[]): Identity => ({ sessionId: null, candidates, saved: false, title: '' });
