// The core's boundary. It allocates nothing; its state is laid out in host/machine/abi.ts.
export { access, accessOperand, complete } from './access';
export { clearAlat, dropEntry } from './alat';
export { run } from './batch';
export { fillFloat } from './floats';
export { updateBase, writeTarget } from './operands';
export { decodeFrame, loadBytes, storeBytes } from './recovery';
