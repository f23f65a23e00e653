import { useEffect, useState } from 'preact/hooks';
import { patternOf } from '../../../../projector/replay/search.ts';
import { type Hit, PAUSE_MS, searchHistory } from '../../../desk/history-hits.ts';
import type { App } from '../app.ts';
import { useAnswer } from '../use-connection.ts';
import { QueryList } from './query-list.tsx';

const BEFORE_CHARACTERS = 30;

function Excerpt({ text, wanted }: { text: string; wanted: string }) {
  const { index = 0, 0: match = '' } = patternOf(wanted).exec(text) ?? {};
  const from = Math.max(0, index - BEFORE_CHARACTERS);
  return (
    <code>
      {from > 0 && '…'}
      {text.slice(from, index).trimStart()}
      <mark>{match}</mark>
      {text.slice(index + match.length, index + 300)}
    </code>
  );
}

export function Search({ app, only }: { app: App; only?: string }) {
  const [query, setQuery] = useState('');
  const [wanted, setWanted] = useState('');
  useEffect(() => {
    const timer = setTimeout(setWanted, PAUSE_MS, query);
    return () => clearTimeout(timer);
  }, [query]);
  const [found, problem] = useAnswer(app, () => searchHistory(app, wanted, only), [wanted]);
  const isCurrent = found?.text === query;
  const jump = ({ pane, place }: Hit) => {
    app.open(null);
    app.focus(pane);
    app.scroll({ pane, place });
  };
  return (
    <QueryList
      title={only ? 'Search this pane’s history' : 'Search every pane’s history'}
      query={query}
      onQuery={setQuery}
      items={found?.hits ?? []}
      isStale={!isCurrent}
      note={problem ?? (isCurrent ? found.outcome : 'Searching…')}
      draw={({ name, text }) => (
        <>
          <span class="label narrow">{name}</span>
          <Excerpt text={text} wanted={found?.text ?? ''} />
        </>
      )}
      choose={jump}
    />
  );
}
