import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { matching } from '../../../desk/choices.ts';
import { commandEntries } from '../../../desk/commands.ts';
import type { App, Dialog } from '../app.ts';
import { PAGE_COMMANDS } from '../sights.ts';
import { Shape } from './labels.tsx';
import { QueryList } from './query-list.tsx';
import { Search } from './search.tsx';

type Props<T extends Dialog['type']> = { app: App; dialog: Extract<Dialog, { type: T }> };

function Pick({ app, dialog: { title, choices } }: Props<'pick'>) {
  const [query, setQuery] = useState('');
  const items = matching(query, choices);
  return (
    <QueryList
      title={title}
      query={query}
      onQuery={setQuery}
      items={items}
      note={items.length ? '' : 'Nothing matches'}
      draw={({ mark, label, detail }) => (
        <>
          <Shape mark={mark} />
          <span class="label">{label}</span>
          <small>{detail}</small>
        </>
      )}
      choose={({ choose }) => {
        app.open(null);
        choose();
      }}
    />
  );
}

function Ask({ app, dialog }: Props<'text' | 'sure'>) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (field.current && dialog.type === 'text') field.current.value = dialog.initial;
  }, []);
  const submit = (event: Event) => {
    event.preventDefault();
    const text = field.current?.value ?? '';
    app.open(null);
    if (dialog.type === 'text') dialog.use(text);
    else dialog.yes();
  };
  return (
    <form class="ask" onSubmit={submit}>
      <h2>{dialog.title}</h2>
      {dialog.type === 'text' ? (
        <input ref={field} aria-label={dialog.title} autocapitalize="off" spellcheck={false} required />
      ) : (
        <p>{dialog.detail}</p>
      )}
      <div class="actions">
        <button type="button" class="button" onClick={() => app.open(null)}>
          Cancel
        </button>
        <button type="submit" class={dialog.type === 'text' ? 'button primary' : 'button danger'}>
          {dialog.type === 'text' ? 'OK' : 'Yes'}
        </button>
      </div>
    </form>
  );
}

function Help({ app: { keymap } }: { app: App }) {
  const lines = [
    ...Object.entries(PAGE_COMMANDS).map(([key, { title }]) => [key, title]),
    ...commandEntries().map(([name, { title }]) => [keymap.labelOf(name), title]),
    ['1 to 9', 'That tab'],
  ];
  return (
    <div class="ask">
      <h2>
        Press <kbd>{keymap.prefixLabel}</kbd>, then
      </h2>
      <ul class="keys">
        {lines.map(
          ([key, title]) =>
            key && (
              <li key={key}>
                <kbd>{key}</kbd> {title}
              </li>
            ),
        )}
      </ul>
    </div>
  );
}

function Modal({ app, dialog }: Props<Dialog['type']>) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const modal = element.current;
    modal?.showModal();
    // Closing gives the focus back to where it was, which removing it alone does not.
    return () => modal?.close();
  }, []);
  const close = () => app.open(null);
  return (
    <dialog
      ref={element}
      class={dialog.type}
      onCancel={close}
      onPointerDown={({ target }) => target === element.current && close()}
    >
      {dialog.type === 'pick' && <Pick app={app} dialog={dialog} />}
      {(dialog.type === 'text' || dialog.type === 'sure') && <Ask app={app} dialog={dialog} />}
      {dialog.type === 'search' && <Search app={app} only={dialog.only} />}
      {dialog.type === 'help' && <Help app={app} />}
    </dialog>
  );
}

export function Dialogs({ app }: { app: App }) {
  const { dialog } = app;
  return dialog && <Modal key={'title' in dialog ? dialog.title : dialog.type} app={app} dialog={dialog} />;
}
