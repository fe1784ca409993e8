import * as assert from 'uvu/assert';
import { PRELUDE } from './generated-records.js';
import { layOut, sketches } from './support.js';

export function compareWithGcc(records, options) {
  const ours = sketches(layOut(PRELUDE + records.map(({ source }) => source).join('\n'), options));
  assert.is(Object.keys(ours).length, records.length);
  for (const { name, source, layout } of records) assert.is(ours[name], layout, source);
}
