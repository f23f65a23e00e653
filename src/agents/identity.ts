import * as z from 'zod';
import type { Identity } from '../journal/events.ts';

/** An id that is safe in a path and as an argument. */
export const SessionId = z.string().regex(/^\w[\w-]{0,99}$/);

/** A conversation that cannot be named for certain, so that its pane is held. */
export const oneOf = (candidates: string[]): Identity => ({ sessionId: null, candidates, saved: false, title: '' });
