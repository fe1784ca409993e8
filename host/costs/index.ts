// What misalignment costs: cases to time, and a model for real machines. The caller compiles and times.
//
//   for (const costCase of remedyCases('pa-risc', 'int32', 'load')) {     // or rateCase(arch, remedy, share)
//     const { path, source, arch, flags } = costCase.build;               // compile once for each buildKey
//     const kernel = startCase(costCase, wasm);
//     kernel(passes);                                                     // passes * costCase.accesses accesses
//   }
//
// Choose `passes` so that a call takes a millisecond or more, and let the cases take turns: `pairedRatio` then
// gives each one's ratio to the case named ALIGNED.
export { buildKey, startCase, type CostCase, type Kernel, type KernelBuild } from './case.js';
export {
  breakEvenShare,
  crossingShare,
  projectedTime,
  PUBLISHED_TRAP_COSTS,
  trapNanoseconds,
  type TrapCost,
} from './model.js';
export { rateCase, SHARES } from './rate.js';
export { ALIGNED, FIXUP, remedyCases, VALUE_TYPES, type Direction, type ValueType } from './remedies.js';
export { geometricMean, pairedRatio, type Ratio } from './statistics.js';
