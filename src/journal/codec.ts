import { crc32 } from 'node:zlib';
import { Packr, RESET_BUFFER_MODE } from 'msgpackr/pack';

const packr = new Packr({ useRecords: false, variableMapSize: true });
const CHECKSUM_BYTES = 4;

/** The checksum covers the key too, so that a value found under a damaged key is not taken for another record. */
const checksum = (key: string, payload: Uint8Array) => crc32(payload, crc32(key));

export function encode(key: string, value: unknown): Buffer {
  // In the encoder's own memory, so that a flood leaves one copy for the collector and not two.
  const payload = packr.pack(value, RESET_BUFFER_MODE);
  const record = Buffer.allocUnsafe(CHECKSUM_BYTES + payload.length);
  record.writeUInt32BE(checksum(key, payload));
  record.set(payload, CHECKSUM_BYTES);
  return record;
}

export const isIntact = (key: string, record: Buffer): boolean =>
  record.length > CHECKSUM_BYTES && record.readUInt32BE() === checksum(key, record.subarray(CHECKSUM_BYTES));

/** The value of a record that `isIntact`. */
export const decode = (record: Buffer): unknown => packr.unpack(record.subarray(CHECKSUM_BYTES));
