import { useState } from 'preact/hooks';
import { plainLog } from '../../../../projector/printable.ts';
import { type JobView, listJobs } from '../../../../projector/views.ts';
import type { Params } from '../../../../protocol/requests.ts';
import { count, jobState } from '../../../pane-label.ts';
import type { App } from '../app.ts';
import { IconButton } from '../parts/icon.tsx';
import { Page } from '../parts/page.tsx';
import { useSubscription } from '../use-connection.ts';

const MAX_LOG_CHARACTERS = 256 << 10;

function Log({ app, job }: { app: App; job: JobView }) {
  const [text, setText] = useState<string | null>(null);
  const follow = () => {
    // Each subscription starts from the beginning, so it replaces what an earlier one gave.
    let whole = '';
    return app.client.subscribe('jobLog', { job: job.id, follow: true }, (more) => {
      whole = (whole + more).slice(-MAX_LOG_CHARACTERS);
      setText(plainLog(whole));
    });
  };
  const problem = useSubscription(app, follow, [job.id]);
  return (
    <div class="log" role="log" aria-live="off" aria-label={`Log of ${job.id}`}>
      <pre class={text ? '' : 'quiet'}>{problem ?? (text === '' ? 'No output yet' : text)}</pre>
    </div>
  );
}

export function Jobs({ app }: { app: App }) {
  const [failure, setFailure] = useState('');
  const jobs = listJobs(app.view.manifest);
  const running = jobs.filter((job) => job.running);
  const open = app.route.logs.flatMap((id) => jobs.find((job) => job.id === id) ?? []);
  const current = open.find(({ id }) => id === app.route.log) ?? open.at(-1);
  const ids = open.map(({ id }) => id);
  const stop = (title: string, detail: string, which: Params<'stopJobs'>) =>
    app.askSure(title, detail, () => {
      setFailure('');
      app.client.request('stopJobs', which).catch((error: Error) => setFailure(error.message));
    });
  const panes = [...new Set(jobs.map(({ pane }) => pane))].map((pane) => jobs.filter((job) => job.pane === pane));
  return (
    <Page
      title="Jobs"
      lead={
        jobs.length ? `${running.length} running` : 'Commands that an agent leaves running in the background show here.'
      }
    >
      {failure && (
        <p class="problem" role="alert">
          {failure}
        </p>
      )}
      {current && (
        <section class="logs">
          <nav class="tabs" aria-label="Logs">
            {open.map(({ id, command, fullCommand }) => (
              <span key={id} class="closable" aria-current={id === current.id}>
                <button type="button" title={fullCommand} onClick={() => app.go({ log: id })}>
                  <span class="name">{command || id}</span>
                </button>
                <IconButton
                  name="close"
                  label={`Close the log of ${id}`}
                  act={() => app.go({ logs: ids.filter((each) => each !== id) })}
                />
              </span>
            ))}
          </nav>
          <Log key={current.id} app={app} job={current} />
        </section>
      )}
      {panes.map((own) => {
        const { pane = '', name } = own[0] ?? {};
        const live = own.filter((job) => job.running).length;
        return (
          <section key={pane} aria-label={`Jobs of ${name}`}>
            <h2>
              {name} <span class="badge">{live} running</span>
              {live > 1 && (
                <button
                  type="button"
                  class="button"
                  onClick={() => stop(`Stop ${count(live, 'job')}?`, `This ends every job of ${name}.`, { pane })}
                >
                  Stop all
                </button>
              )}
            </h2>
            <div class="list">
              {own.map((job) => (
                <div key={job.id} class="item">
                  <code class="name" title={job.fullCommand}>
                    {job.command || job.id}
                  </code>
                  <span
                    class={`status ${job.running ? 'busy' : job.exitCode || job.state === 'lost' ? 'bad' : 'quiet'}`}
                  >
                    {jobState(job)}
                  </span>
                  <button
                    type="button"
                    class="button"
                    onClick={() => app.go({ log: job.id, logs: [...new Set([...ids, job.id])] })}
                  >
                    Log
                  </button>
                  {job.running && (
                    <button
                      type="button"
                      class="button"
                      onClick={() => stop('Stop the job?', job.fullCommand, { job: job.id })}
                    >
                      Stop
                    </button>
                  )}
                </div>
              ))}
            </div>
          </section>
        );
      })}
    </Page>
  );
}
