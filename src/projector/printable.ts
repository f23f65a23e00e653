const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\x1b': '\\e' };

/** Text made safe to write to a terminal: controls, and marks that reorder a line, become visible escapes. */
export const printable = (text: string): string =>
  text.replace(/[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, (char) => {
    const code = char.charCodeAt(0).toString(16);
    return NAMED[char] ?? (code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, '0')}`);
  });

const SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|][^\x07\x1b]*(?:\x07|\x1b\\))/g;

/** A command's output as harmless text, with its lines and tabs and without its colours. */
export const plainLog = (text: string): string =>
  text
    .replace(SEQUENCE, '')
    .replace(/\r+\n?/g, '\n')
    .replace(/[^\n\t]+/g, printable);
