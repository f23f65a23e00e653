import { isPresent } from './entries.ts';
import { launcherVersion } from './launcher.ts';
import type { Service } from './service.ts';
import type { Site } from './site.ts';

export type Verdict = { ok: boolean; text: string };

export const LINGER_ADVICE = 'to keep panes after you log out, and start them at boot, run "loginctl enable-linger"';

export const isInstalled = (site: Site, service: Service): boolean => isPresent(site.launcher) && service.isDefined();

/** Whether the daemon would start at the next login. Linger is only advice: it starts without. */
export async function check(site: Site, service: Service, version: string): Promise<Verdict> {
  if (!isInstalled(site, service))
    return { ok: false, text: 'not installed, so nothing comes back until you start Sarkos: run "sarkos setup"' };
  const bad = (problem: string) => ({ ok: false, text: `${service.name} ${problem}` });
  const [obstacle, found, { kind }] = await Promise.all([service.obstacle(), launcherVersion(site), service.state()]);
  if (obstacle) return bad(obstacle);
  if (!found) return bad('cannot find Node and Sarkos, which have moved: run "sarkos setup"');
  if (found !== version) return bad(`starts version ${found} and this is ${version}: run "sarkos setup"`);
  if (kind === 'unreachable')
    return bad(`is enabled, but no ${service.manager} is running: without one, run "sarkos start" after each login`);
  if (kind === 'unloaded') return bad(`is not known to the ${service.manager}: run "sarkos setup"`);
  if (kind === 'failed') return bad(`failed when it last ran: see ${service.log}, then run "sarkos setup"`);
  const lingers = await service.linger?.isOn();
  if (lingers) return { ok: true, text: `${service.name} starts at boot` };
  return { ok: true, text: `${service.name} starts at login${lingers === false ? `; ${LINGER_ADVICE}` : ''}` };
}
