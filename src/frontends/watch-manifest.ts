import type { Manifest } from '../projector/manifest/manifest.ts';
import type { Client } from '../protocol/client.ts';

/** Resolves, once the first manifest has come, to a function that gives the latest or throws if the daemon has gone. */
export function watchManifest(client: Client): Promise<() => Manifest> {
  return new Promise((resolve, reject) => {
    let latest: Manifest;
    let failure: Error | undefined;
    const { ended } = client.subscribe('state', {}, ({ manifest }) => {
      latest = manifest;
      resolve(() => {
        if (failure) throw failure;
        return latest;
      });
    });
    ended.catch((error: Error) => {
      failure = error;
      reject(error);
    });
  });
}
