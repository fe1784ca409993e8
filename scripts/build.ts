// npm run build [STEP...]: everything that is generated, in order. build/ feeds the sources; dist/ ships.
const STEPS: Record<string, () => Promise<unknown>> = {};

const wanted = process.argv.slice(2);
for (const [name, step] of Object.entries(STEPS)) {
  if (wanted.length === 0 || wanted.includes(name)) await step();
}
