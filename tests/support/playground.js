import { once } from 'node:events';
import { start } from './programs.js';

/** Starts `unalign playground` on a free port, and ends it with this process. */
export async function servePlayground() {
  const { child, done } = start(['playground', '--port', '0']);
  process.on('exit', () => child.kill());
  const failure = done.then(({ stderr }) => Promise.reject(new Error(stderr)));
  const [greeting] = await Promise.race([once(child.stdout, 'data'), failure]);
  return { url: new URL(/http:\S+/.exec(greeting)[0]), stop: () => child.kill() };
}
