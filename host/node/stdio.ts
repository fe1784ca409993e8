import { writeSync } from 'node:fs';
import { UnalignError } from '../errors.js';
import type { Streams } from '../process/streams.js';
import { killedBy } from '../process/termination.js';
import { concatBytes } from '../text.js';
import { causeOf } from './disk-tree.js';
import { MAILBOX_HEADER } from './stdin-relay.js';
import type { TaskEvent } from './threads.js';

const MAX_CAPTURED = 256 << 20;
const MAILBOX_BYTES = 1 << 16;
const WAITING = -1;

/** Hands out a supply of bytes in the sizes that a guest asks for. */
function reader(refill: () => Uint8Array, pending: Uint8Array = new Uint8Array()): Streams['read'] {
  return (size) => {
    if (pending.length === 0) pending = refill();
    const taken = pending.subarray(0, size);
    pending = pending.subarray(taken.length);
    return taken;
  };
}

export function capturedStreams(input: Uint8Array): Streams & { output(descriptor: 1 | 2): Uint8Array } {
  const chunks = { 1: [] as Uint8Array[], 2: [] as Uint8Array[] };
  let total = 0;
  return {
    read: reader(() => new Uint8Array(), input),
    write(descriptor, bytes) {
      if ((total += bytes.length) > MAX_CAPTURED) {
        throw new UnalignError(
          `the program wrote more than the ${MAX_CAPTURED >> 20} MB that can be captured`,
        );
      }
      chunks[descriptor].push(bytes);
    },
    output: (descriptor) => concatBytes(chunks[descriptor]),
  };
}

/** The main thread does the reading, since a blocked read could not be ended by a timeout or Ctrl-C. */
export function inheritedStreams(terminals: boolean[], tell: (event: TaskEvent) => void): Streams {
  const mailbox = new SharedArrayBuffer(MAILBOX_HEADER + MAILBOX_BYTES);
  const length = new Int32Array(mailbox, 0, 1);
  const pause = new Int32Array(new SharedArrayBuffer(4));
  return {
    terminals,
    read: reader(() => {
      Atomics.store(length, 0, WAITING);
      tell({ wantsInput: mailbox });
      Atomics.wait(length, 0, WAITING);
      return new Uint8Array(mailbox, MAILBOX_HEADER, Atomics.load(length, 0)).slice();
    }),
    write(descriptor, bytes) {
      for (let written = 0; written < bytes.length;) {
        try {
          written += writeSync(descriptor, bytes, written);
        } catch (error) {
          const { code } = error as NodeJS.ErrnoException;
          if (code === 'EPIPE') throw killedBy('SIGPIPE', 'the reader of its output has gone');
          if (code !== 'EAGAIN')
            throw new UnalignError(`cannot write the program's output: ${causeOf(error)}`);
          Atomics.wait(pause, 0, 0, 1);
        }
      }
    },
  };
}
