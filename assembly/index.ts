// The core's boundary. It allocates nothing; its state is laid out in host/machine/abi.ts.
export { access, accessOperand, complete } from './access';
export { dropEntry } from './alat';
export { addressOf, run } from './batch';
export { fillFloat } from './floats';
export { commitUpdate, dataBits } from './operands';
export { decodeFrame, loadBytes, storeBytes } from './recovery';
