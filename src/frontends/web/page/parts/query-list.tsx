import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const MAX_SHOWN = 200;

type Props<T> = {
  title: string;
  query: string;
  onQuery(query: string): void;
  items: T[];
  /** The items are those of an earlier query. Enter then waits for the new ones. */
  isStale?: boolean;
  note: string;
  draw(item: T): ComponentChildren;
  choose(item: T): void;
};

/** A text field over a list that the arrow keys move in. */
export function QueryList<T>({ title, query, onQuery, items, isStale, note, draw, choose }: Props<T>) {
  const [at, setAt] = useState(0);
  const list = useRef<HTMLDivElement>(null);
  const shown = items.slice(0, MAX_SHOWN);
  const entered = useRef<string | null>(null);
  useLayoutEffect(() => setAt(0), [query]);
  useLayoutEffect(() => {
    if (isStale) return;
    if (entered.current === query && shown[0]) choose(shown[0]);
    entered.current = null;
  }, [isStale]);
  useLayoutEffect(() => {
    list.current?.children[at]?.scrollIntoView({ block: 'nearest' });
  }, [at]);
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    const item = shown[at];
    if (step) setAt(Math.max(0, Math.min(shown.length - 1, at + step)));
    else if (event.key !== 'Enter' || event.isComposing) return;
    else if (isStale) entered.current = query;
    else if (item) choose(item);
    event.preventDefault();
  };
  return (
    <>
      <input
        class="query"
        role="combobox"
        aria-label={title}
        aria-expanded="true"
        aria-controls="choices"
        aria-activedescendant={`choice-${at}`}
        placeholder={title}
        value={query}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        onInput={({ currentTarget }) => onQuery(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div id="choices" class="choices" role="listbox" ref={list}>
        {shown.map((item, nth) => (
          <button
            key={nth}
            id={`choice-${nth}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={nth === at}
            onClick={() => choose(item)}
          >
            {draw(item)}
          </button>
        ))}
      </div>
      {note && <p class="note">{note}</p>}
    </>
  );
}
