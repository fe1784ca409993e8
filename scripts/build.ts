// npm run build [STEP...]: everything that is generated, in order. build/ feeds the sources; dist/ ships.
import { buildCore } from './build-core.js';
import { bundle, emitTypes } from './bundle.js';
import { embedGuest } from './embed-guest.js';

const STEPS: Record<string, () => Promise<unknown>> = {
  core: buildCore,
  guest: embedGuest,
  bundle,
  types: emitTypes,
};

const wanted = process.argv.slice(2);
for (const [name, step] of Object.entries(STEPS)) {
  if (wanted.length === 0 || wanted.includes(name)) await step();
}
