const STRING = /(?:\x1b[\]PX^_])[^\x07\x1b\n]*(?:\x07|\x1b\\)?/;
const SEQUENCE = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/;
const ACTIVE = new RegExp([STRING, SEQUENCE, CONTROL].map(({ source }) => source).join('|'), 'g');
const STYLE = /^\x1b\[[\d;:]{0,100}m$/;

/** Saved text as terminal output that can only draw: colours and styles stay, and every other control goes. */
export function inertText(saved: Uint8Array): Uint8Array | null {
  const text = new TextDecoder()
    .decode(saved)
    .replace(ACTIVE, (found) => (STYLE.test(found) ? found : ''))
    .trimEnd();
  return text ? new TextEncoder().encode(`${text.replaceAll('\n', '\r\n')}\x1b[0m\r\n`) : null;
}
