import { render } from 'preact';
import { App } from './app.ts';
import { listenForKeys } from './keys.ts';
import { Link, WrongToken } from './link.ts';
import { Frame } from './parts/frame.tsx';
import { TokenForm } from './parts/token-form.tsx';
import { allowTerminalStyles } from './terminal/styles.ts';

const RETRY_MS = 500;

/** The token leaves the address at once. Unlike a cookie, session storage is not shared with other ports. */
function takeToken(): string | null {
  const offered = /^#token=(.*)/.exec(location.hash)?.[1];
  if (offered) sessionStorage.setItem('token', offered);
  if (location.hash) history.replaceState(null, '', location.pathname);
  return sessionStorage.getItem('token');
}

function askForToken(wasWrong: boolean): Promise<void> {
  return new Promise((resolve) => {
    addEventListener('hashchange', () => resolve(), { once: true });
    const use = (token: string) => resolve(sessionStorage.setItem('token', token));
    render(<TokenForm wasWrong={wasWrong} use={use} />, document.body);
  });
}

async function main(): Promise<void> {
  allowTerminalStyles();
  let asking = false;
  const app = new App(() => asking || render(<Frame app={app} />, document.body));
  listenForKeys(app);
  addEventListener('hashchange', takeToken);
  for (;;) {
    const token = takeToken();
    try {
      if (!token) throw new WrongToken();
      const link = await Link.open(token);
      asking = false;
      await app.use(link);
    } catch (error) {
      asking = error instanceof WrongToken;
      if (asking) await askForToken(token !== null);
      else app.lost((error as Error).message);
    }
    if (!asking) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

void main();
