import { chmodSync, cpSync, rmSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';

const programs: Record<string, string> = {
  sarkos: 'src/frontends/cli/main.ts',
  sarkosd: 'src/daemon/main.ts',
  replay: 'src/daemon/replay/worker.ts',
  'hooks/launch': 'src/hooks/launch.ts',
};

/** Gives each `import('./x.ts')` a bundle of its own, so that a short command never parses what it does not run. */
const lazy = new Map<string, string>();
const splitLazyImports: Plugin = {
  name: 'split-lazy-imports',
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return null;
      const name = `lazy-${basename(path, '.ts')}`;
      lazy.set(name, resolve(resolveDir, path));
      return { path: `./${name}.cjs`, external: true };
    });
  },
};

const bundle = (entryPoints: Record<string, string>) =>
  build({
    entryPoints,
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    target: 'node20',
    // CommonJS starts about 10 ms sooner than ES modules on Node 20.
    format: 'cjs',
    supported: { 'dynamic-import': false },
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    external: ['node-pty', 'level', 'bufferutil', 'utf-8-validate'],
    plugins: [splitLazyImports],
    logLevel: 'warning',
  });

rmSync('dist', { recursive: true, force: true });
await bundle(programs);
for (const [name, path] of lazy) await bundle({ [name]: path });
await build({
  entryPoints: ['main.tsx', 'styles/page.css'].map((file) => ({ in: `src/frontends/web/page/${file}`, out: 'page' })),
  outdir: 'dist/web',
  bundle: true,
  minify: true,
  target: ['es2023', 'safari16.4'],
  alias: {
    // The same emulator with a renderer, so that a page folds a screen with the daemon's own code.
    '@xterm/headless': '@xterm/xterm',
    // The page's policy allows no eval.
    msgpackr: 'msgpackr/index-no-eval',
  },
  logLevel: 'warning',
});
cpSync('src/frontends/web/page/static', 'dist/web', { recursive: true });
cpSync('src/hooks/files', 'dist/hooks', { recursive: true });
for (const name of ['sarkos', 'sarkosd']) chmodSync(`dist/${name}.cjs`, 0o755);
