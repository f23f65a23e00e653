import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { machine } from '../../src/platform/machine.ts';
import { psProcesses } from '../../src/platform/ps.ts';
import { LoadMeter } from '../../src/usage/load.ts';

const HOG = 'globalThis.held = Buffer.alloc(100 << 20, 1); require("fs").writeSync(1, "ready"); for (;;);';

for (const [name, processes] of Object.entries({ 'this system': machine.processes, ps: psProcesses() })) {
  test(`${name}: a child's CPU and memory count for its tree, and a reused pid has none`, async () => {
    const shell = spawn('sh', ['-c', '"$0" -e "$1" & wait', process.execPath, HOG], { detached: true });
    const pid = shell.pid ?? Number.NaN;
    onTestFinished(() => void process.kill(-pid, 'SIGKILL'));
    await once(shell.stdout, 'data');
    const root = { pid, started: (await processes.get(pid))?.started ?? '' };
    const meter = new LoadMeter(processes);
    expect((await meter.sample([root])).get(pid)?.rssBytes).toBeGreaterThan(100 << 20);
    await expect.poll(async () => (await meter.sample([root])).get(pid)?.cpuPercent).toBeGreaterThan(0);
    expect((await meter.sample([{ pid, started: 'earlier' }])).size).toBe(0);
  });
}

test("CPU times are read in macOS's form and in Linux's", async () => {
  const stdout = '    7  2048 125:01.50\n    8     1 1-01:00:02\n    9     1   0:00.00\n';
  const used = await psProcesses(async () => ({ ok: true, stdout, stderr: '' })).consumption([7, 8]);
  expect([...used]).toEqual([
    [7, { cpuSeconds: 7501.5, rssBytes: 2 << 20 }],
    [8, { cpuSeconds: 90_002, rssBytes: 1024 }],
  ]);
});
