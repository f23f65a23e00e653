import { useRef, useState } from 'preact/hooks';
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

/** What a phone's keyboard lacks, and a field to answer in. Ctrl holds for the next key. */
export function KeyBar({ app, pane }: { app: App; pane: string }) {
  const [ctrl, setCtrl] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  const press = (key: string) => {
    setCtrl(!key && !ctrl);
    if (key) app.tell('keys', { pane, keys: [ctrl ? `C-${key}` : key] });
    else field.current?.focus();
  };
  const onInput = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    const at = input.selectionStart ?? 0;
    if (!ctrl || !at) return;
    press(input.value.charAt(at - 1).toLowerCase());
    input.setRangeText('', at - 1, at);
  };
  const submit = (event: Event) => {
    event.preventDefault();
    const input = field.current;
    if (!input || !app.client.isOpen) return;
    app.tell('input', { pane, data: new TextEncoder().encode(input.value), enter: true });
    input.value = '';
  };
  return (
    <div class="key-bar">
      <div class="key-row" role="toolbar" aria-label="Keys">
        {Object.entries(KEYS).map(([label, key]) => (
          <button
            key={label}
            type="button"
            aria-label={/\w/.test(label) ? label : key}
            aria-pressed={key ? undefined : ctrl}
            onPointerDown={(event) => event.preventDefault()}
            onClick={() => press(key)}
          >
            {label}
          </button>
        ))}
      </div>
      <form onSubmit={submit}>
        <input
          ref={field}
          aria-label="Text to send"
          placeholder={ctrl ? 'Ctrl and…' : 'Type, or just press Enter'}
          autocapitalize="off"
          autocomplete="off"
          enterkeyhint="send"
          onInput={onInput}
        />
        <button type="submit" class="button primary">
          Enter
        </button>
      </form>
    </div>
  );
}
