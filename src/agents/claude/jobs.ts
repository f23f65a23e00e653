import { open, realpath } from 'node:fs/promises';
import { absent } from '../../platform/files.ts';
import { type Jobs, MAX_LOG_BYTES } from '../jobs.ts';
import { processJob } from '../process-job.ts';

const ENDING = /\[exited with code (\d+)]\s*$/;

/** A background command is a child of Claude Code that writes to the file which the transcript names. */
export const jobs: Jobs = {
  async attach({ key }, _, { process, processes }) {
    const file = await realpath(key).catch(absent);
    for (const child of file ? await processes.descendants(process.pid) : []) {
      if ((await processes.openFiles(child.pid)).some((path) => path === file)) return processJob(child, processes);
    }
    return null;
  },

  async stored({ key }, from) {
    const file = await open(key).catch(absent);
    if (!file) return null;
    try {
      const { size } = await file.stat();
      const start = Math.min(size, Math.max(from, size - MAX_LOG_BYTES));
      const { buffer, bytesRead } = await file.read(Buffer.alloc(size - start), { position: start });
      const bytes = buffer.subarray(0, bytesRead);
      const code = ENDING.exec(bytes.subarray(-40).toString())?.[1];
      return { bytes, end: start + bytesRead, exitCode: code ? Number(code) : null };
    } finally {
      await file.close();
    }
  },
};
