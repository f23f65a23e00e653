// The graphemes addon reads its table's header from the start of a Buffer's memory, not from the Buffer's offset.
// In a pooled Buffer that is other data, and emoji come out one column wide. So it loads with the pool off.
const buffers = (globalThis as { Buffer?: { poolSize: number } }).Buffer ?? { poolSize: 0 };
const { poolSize } = buffers;
buffers.poolSize = 0;

export function restoreBufferPool(): void {
  buffers.poolSize = poolSize;
}
