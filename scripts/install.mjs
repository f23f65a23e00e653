// Installs the dev dependencies when they are absent or older than the lock file. It is plain JavaScript because it
// runs before any compiler is there: on a fresh clone, and when npm prepares a global install from a git URL.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, statSync, unlinkSync } from 'node:fs';

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const installing = ['ci', 'install'].includes(process.env.npm_command);
const stale = !installing && modified('node_modules/.package-lock.json') < modified('package-lock.json');

if (stale || !modified('node_modules/.bin/tsx')) {
  // The outer npm's own settings, such as --global or --dry-run, arrive as variables and must not apply here.
  const outer = /^npm_config_(global|prefix|location|dry_run|omit|install_links)$/i;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !outer.test(name)));
  execFileSync('npm', ['ci', '--include=dev', '--ignore-scripts'], { env, stdio: ['ignore', 2, 2] });
}

// For a global install from a git URL, npm links the package's place to its temporary clone, unpacks the package
// through that link, and then deletes the clone. With a real folder there, the package stays.
const place = `${process.env.npm_config_global_prefix}/lib/node_modules/sarkos`;
if (/[/]git-clone\w+$/.test(process.cwd()) && existsSync(place) && realpathSync(place) === process.cwd()) {
  unlinkSync(place);
  mkdirSync(place);
}
