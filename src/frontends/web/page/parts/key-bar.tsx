import { useRef, useState } from 'preact/hooks';
import type { PaneView } from '../../../../projector/views.ts';
import type { App } from '../app.ts';

const KEYS = {
  Esc: 'Escape',
  Tab: 'Tab',
  Ctrl: '',
  '←': 'Left',
  '↓': 'Down',
  '↑': 'Up',
  '→': 'Right',
  PgUp: 'PageUp',
  PgDn: 'PageDown',
};
const keepKeyboard = (event: Event) => event.preventDefault();
/** An agent's menu acts on the digit alone, so an Enter after it would answer the next question. */
const DIGITS = Object.fromEntries([...'12345'].map((digit) => [digit, digit]));

/** What a phone's keyboard lacks, and a field to answer in. Ctrl holds for the next key. */
export function KeyBar({ app, pane: { id: pane, agent }, onSend }: { app: App; pane: PaneView; onSend(): void }) {
  const [ctrl, setCtrl] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  const press = (key: string) => {
    setCtrl(!key && !ctrl);
    if (!key) return field.current?.focus();
    app.tell('keys', { pane, keys: [ctrl ? `C-${key}` : key] });
    onSend();
  };
  const onInput = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    const at = input.selectionStart ?? 0;
    if (!ctrl || !at) return;
    press(input.value.charAt(at - 1).toLowerCase());
    input.setRangeText('', at - 1, at);
  };
  const send = (event: Event, enter: boolean) => {
    event.preventDefault();
    const input = field.current;
    if (!input || !app.client.isOpen) return;
    app.tell('input', { pane, data: new TextEncoder().encode(input.value), enter });
    input.value = '';
    onSend();
  };
  const row = (title: string, keys: Record<string, string>) => (
    <div class="key-row" role="toolbar" aria-label={title}>
      {Object.entries(keys).map(([label, key]) => (
        <button
          key={label}
          type="button"
          aria-label={/\w/.test(label) ? label : key}
          aria-pressed={key ? undefined : ctrl}
          onPointerDown={keepKeyboard}
          onClick={() => press(key)}
        >
          {label}
        </button>
      ))}
    </div>
  );
  return (
    <div class="key-bar">
      {agent?.status === 'waiting' && row('Answers', DIGITS)}
      {row('Keys', KEYS)}
      <form onSubmit={(event) => send(event, true)}>
        <input
          ref={field}
          aria-label="Text to send"
          placeholder={ctrl ? 'Ctrl and…' : 'Text, or just Enter'}
          autocapitalize="off"
          autocomplete="off"
          enterkeyhint="send"
          onInput={onInput}
        />
        <button
          type="button"
          class="button"
          title="Send the text without Enter"
          onPointerDown={keepKeyboard}
          onClick={(event) => send(event, false)}
        >
          Type
        </button>
        <button type="submit" class="button primary">
          Enter
        </button>
      </form>
    </div>
  );
}
