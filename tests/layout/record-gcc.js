// Records hppa-linux-gnu-gcc's layouts for layout-gcc.test.js: node tests/layout/record-gcc.js
import { writeFileSync } from 'node:fs';
import { askGcc, gccVersion } from './gcc.js';

const recording = { compiler: gccVersion(), records: askGcc(1, 400) };
writeFileSync(new URL('gcc-layouts.json', import.meta.url), `${JSON.stringify(recording, null, 2)}\n`);
