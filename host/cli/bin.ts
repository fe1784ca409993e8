#!/usr/bin/env node
import { warmUp } from '../node/threads.js';

// The thread that will do the work boots while this one loads and reads the command line.
if (['run', 'check', 'build'].includes(process.argv[2])) warmUp();
await import('./main.js');
