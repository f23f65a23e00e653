/** The bytes of a text that has one byte a character. It runs in a browser too, where there is no `Buffer`. */
export const bytesOf = (text: string): Uint8Array => Uint8Array.from(text, (char) => char.charCodeAt(0));
