/** A time as `2027-01-03 14:05:09` in the local zone. `Intl` would cost a short command 20 ms to load. */
export function localTime(time: number): string {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace('T', ' ');
}
