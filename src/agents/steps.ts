/** `input` is what was neither read from a cache nor written to one. */
export type Tokens = { input: number; cacheWrite: number; cached: number; output: number };
export type Outcome = 'done' | 'interrupted' | 'failed';

/** One thing that a transcript says happened, in the same words for every agent. Times are in ms since 1970. */
export type Step =
  | { type: 'turn'; time: number }
  | { type: 'prompt'; time: number; text: string }
  | { type: 'turn.ended'; time: number; outcome: Outcome }
  /** What came before in this file has turned out to be a copy of a parent conversation's. */
  | { type: 'inherited' }
  | { type: 'model'; model: string }
  /** A part of a response arrived. The parts of one response share an id. */
  | { type: 'inference'; time: number; id: string }
  | { type: 'tokens'; model: string; tokens: Tokens }
  | { type: 'tool'; time: number; id: string; name: string; detail: string }
  | { type: 'tool.ended'; time: number; id: string; failed: boolean }
  /** A command went on running after its tool call had returned this output. */
  | { type: 'job'; time: number; key: string; command: string; output: string }
  | { type: 'searches'; count: number }
  /** A search that the model's server ran within a response. */
  | { type: 'search.shown'; time: number; query: string }
  /** The agent's own figure for the conversation so far, and how many output tokens that covers. */
  | { type: 'cost'; usd: number; output: number };

/** Takes one file's records in order. Gives nothing for one that is unknown, repeated or copied from a parent. */
export type Decoder = (record: unknown) => Step[];
export type Transcript = { path: string; subagent: string | null };

/** The files of one conversation. */
export interface Transcripts {
  /** Matches the text of each line that is worth parsing. */
  wanted: RegExp;
  /** The conversation's own file first. What has been decoded so far may lead to more. */
  list(): Promise<Transcript[]>;
  decoder(): Decoder;
}

const GIST_LENGTH = 200;

/** The start of a text, on one line. It is copied, as a slice would keep the whole text in memory. */
export const gist = (text: string): string =>
  Buffer.from(text.slice(0, GIST_LENGTH).replace(/\s+/g, ' ').trim()).toString();

const TELLING = ['command', 'cmd', 'file_path', 'path', 'pattern', 'query', 'url', 'description', 'message'];

/** The argument of a tool call that best says what it does. */
export function detailOf(input: unknown): string {
  const fields = new Map(Object.entries(typeof input === 'object' ? (input ?? {}) : {}));
  return gist([input, ...TELLING.map((key) => fields.get(key))].find((value) => typeof value === 'string') ?? '');
}

const MAX_OPEN_CALLS = 256;

/** The commands of the tool calls that have not returned, any of which may turn out to be a job. */
export class OpenCommands {
  private readonly commands = new Map<string, string>();

  called(id: string, command: unknown): void {
    if (this.commands.size >= MAX_OPEN_CALLS) this.commands.clear();
    if (typeof command === 'string') this.commands.set(id, command);
  }

  returned(id: string): string | undefined {
    const command = this.commands.get(id);
    this.commands.delete(id);
    return command;
  }
}
