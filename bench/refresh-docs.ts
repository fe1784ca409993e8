// Puts the suites of one or more `unalign bench --json` files into the blocks that docs/benchmarks.md marks.
//
//   tsx bench/refresh-docs.ts FILE.json...
import { readFileSync, writeFileSync } from 'node:fs';
import type { BenchReport } from '../host/report/bench-model.js';
import { describeRun } from '../host/report/bench-tables.js';
import { renderSuite } from '../host/report/bench-text.js';

const PAGE = 'docs/benchmarks.md';
const FENCE = '```';

let page = readFileSync(PAGE, 'utf8');
for (const file of process.argv.slice(2)) {
  const report: BenchReport = JSON.parse(readFileSync(file, 'utf8'));
  for (const result of report.suites) {
    const block = new RegExp(
      `(<!-- figures: ${result.suite} -->\\s+${FENCE}text\\n)[^]*?(?=^${FENCE}$)`,
      'm',
    );
    if (!block.test(page)) throw new Error(`${PAGE} has no block for ${result.suite}`);
    // The rows behind a verdict would fill pages.
    const shown = result.targets ? { ...result, rows: [] } : result;
    page = page.replace(block, (_, head) => `${head}${describeRun(report)}\n\n${renderSuite(shown, false)}`);
  }
}
writeFileSync(PAGE, page);
