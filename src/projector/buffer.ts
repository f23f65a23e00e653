/** The same memory as a `Buffer`. One that has crossed between threads is a plain array of bytes. */
export const bufferOf = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);
