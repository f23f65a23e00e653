import { findPaths } from '../../platform/paths.ts';
import { checkService, serviceInstalled } from '../../platform/service/index.ts';
import { loadSettings } from '../../platform/settings.ts';
import type { Client } from '../../protocol/client.ts';
import type { Forecast } from '../../protocol/requests.ts';
import { findDaemon, versionNotice } from '../connect.ts';
import { sayJson, sayTable } from './print.ts';

/** `warn` is worth knowing. `fail` means that a restart now would not bring something back by itself. */
type Check = { level: 'ok' | 'warn' | 'fail'; subject: string; text: string };
const check = (level: Check['level'], subject: string, text: string): Check => ({ level, subject, text });

function checkPane({ id, name, kind, sessionId, action, reason }: Forecast['panes'][number]): Check {
  const subject = `pane ${id} ${name}`;
  const notes = reason.split('; ').slice(1);
  if (action === 'resume')
    return check('ok', subject, [`would come back with ${kind} ${sessionId}`, ...notes].join('; '));
  if (action === 'fresh') return check('ok', subject, [`would come back with an empty ${kind}`, ...notes].join('; '));
  if (!kind && action !== 'hold') return check('ok', subject, `would come back: ${reason}`);
  const privacy = process.platform === 'darwin' && reason.includes('cannot be entered');
  const mend = privacy ? ' (allow node under System Settings, Privacy & Security, Files and Folders)' : '';
  return check('fail', subject, `would not come back by itself: ${reason}${mend}`);
}

function checkAgent({ kind, version, testedVersion }: Forecast['versions'][number], panes: Forecast['panes']): Check {
  const own = panes.filter((pane) => pane.kind === kind);
  const unnamed = own.filter(({ sessionId, action }) => !sessionId && action !== 'fresh').map(({ id }) => id);
  const which = version
    ? `version ${version}${version === testedVersion ? '' : ` (tested with ${testedVersion})`}`
    : "not on a new shell's PATH";
  if (unnamed.length) {
    return check(
      'fail',
      kind,
      `${which}: the conversation in ${unnamed.join(', ')} is not identified; if a prompt there does not mend that, go back to ${testedVersion} or upgrade Sarkos`,
    );
  }
  return check('ok', kind, `${which}${own.length ? '; its conversations are identified' : ''}`);
}

async function checkDaemon(client: Client): Promise<Check[]> {
  const notice = versionNotice(client);
  const [{ daemon, journal, problems }, { shell, versions, panes }] = await Promise.all([
    client.request('status', {}),
    client.request('forecast', {}),
  ]);
  return [
    check(notice ? 'warn' : 'ok', 'daemon', notice ?? `running, version ${daemon.version}`),
    journal.state === 'ok'
      ? check('ok', 'journal', `up to date (${journal.path})`)
      : check('fail', 'journal', `behind (${journal.cause}): make room on its disk, and it catches up by itself`),
    ...problems.map((problem) => check('warn', 'daemon', problem)),
    shell.ready
      ? check('ok', 'shell', `${shell.path} gets through its rc files and runs the hook`)
      : check(
          'fail',
          'shell',
          `${shell.path} did not reach its prompt: an rc file waits for input, or ends in an exec that loses the hook`,
        ),
    ...versions.map((each) => checkAgent(each, panes)),
    ...panes.map(checkPane),
  ];
}

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const client = await findDaemon();
  const running = client
    ? await checkDaemon(client).finally(() => client.close())
    : [check('fail', 'daemon', 'not running: run "sarkos start"')];
  const settings = loadSettings(findPaths().config).problems.filter(
    (problem) => !running.some(({ text }) => text === problem),
  );
  const service = await checkService();
  const serviceLevel = service.ok ? 'ok' : serviceInstalled() ? 'fail' : 'warn';
  const checks = [
    check(serviceLevel, 'service', service.text),
    ...settings.map((problem) => check('warn', 'settings', problem)),
    ...running,
  ];
  if (json) sayJson(checks);
  else await sayTable(checks.map(({ level, subject, text }) => [level, subject, text]));
  if (checks.some(({ level }) => level === 'fail')) process.exitCode = 1;
}
