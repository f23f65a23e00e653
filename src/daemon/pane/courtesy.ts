/** How long after a key the user counts as typing. */
const TYPING_MS = 500;
const TICK_MS = 4;
/** For all other panes together: about 10 MB a second. */
const BYTES_A_TICK = 32 << 10;

type Reader = { setPaused(paused: boolean, by: object): void };

/**
 * While the user types, floods in other panes are read more slowly, which leaves the processor free for the echo.
 * Nothing is dropped: their programs wait, as they would for a slower terminal.
 */
export class Courtesy {
  private typedIn = '';
  private typingUntil = 0;
  private tickEnd = 0;
  private bytes = 0;
  private readonly paused = new Set<Reader>();

  get isTyping(): boolean {
    return performance.now() < this.typingUntil;
  }

  typed(pane: string): void {
    this.typedIn = pane;
    this.typingUntil = performance.now() + TYPING_MS;
  }

  read(pane: string, bytes: number, reader: Reader): void {
    if (!this.isTyping || pane === this.typedIn) return;
    const now = performance.now();
    if (now > this.tickEnd) [this.tickEnd, this.bytes] = [now + TICK_MS, 0];
    this.bytes += bytes;
    if (this.bytes < BYTES_A_TICK) return;
    if (!this.paused.size) setTimeout(() => this.resume(), Math.ceil(this.tickEnd - now));
    this.paused.add(reader);
    reader.setPaused(true, this);
  }

  private resume(): void {
    this.tickEnd = 0;
    for (const reader of this.paused) reader.setPaused(false, this);
    this.paused.clear();
  }
}
