// Seeded random records, as data and as C.
import fc from 'fast-check';

export const PRELUDE = 'enum colour { RED, GREEN = 5 };\ntypedef void (*callback)(int);\n';

/** Sizes in ILP32. `long double` is left to each user of this table. */
export const SCALARS = {
  char: 1,
  'unsigned char': 1,
  short: 2,
  int: 4,
  'unsigned long': 4,
  'long long': 8,
  float: 4,
  double: 8,
  'long double': undefined,
  'char *': 4,
  'enum colour': 4,
};
const INTEGERS = ['char', 'unsigned char', 'short', 'int', 'unsigned long', 'long long'];

const count = fc.option(fc.integer({ min: 1, max: 5 }), { freq: 2, nil: undefined });
const scalar = fc.record({ type: fc.constantFrom(...Object.keys(SCALARS)), count });
const nested = fc.record({ back: fc.integer({ min: 1, max: 20 }), count });
const bitField = fc
  .record({ type: fc.constantFrom(...INTEGERS), bits: fc.nat(64), unnamed: fc.nat(7) })
  .map(({ type, bits, unnamed }) => {
    const width = bits % (SCALARS[type] * 8 + 1);
    return { type, width, unnamed: width === 0 || unnamed === 0 };
  });
const member = fc.oneof(
  { arbitrary: scalar, weight: 4 },
  { arbitrary: bitField, weight: 3 },
  { arbitrary: nested, weight: 1 },
);

/** `extras` has arbitraries for further properties of each record, and `memberExtras` of each member. */
export function generateRecords(seed, total, extras = {}, memberExtras = {}) {
  const decorated = fc.tuple(member, fc.record(memberExtras)).map((parts) => Object.assign({}, ...parts));
  const record = fc.record({
    keyword: fc.constantFrom('struct', 'struct', 'struct', 'struct', 'union'),
    first: scalar,
    rest: fc.array(decorated, { maxLength: 7, size: 'max' }),
    ...extras,
  });
  const records = fc.sample(record, { seed, numRuns: total, unbiased: true });
  return records.map(({ first, rest, ...properties }, index) => ({
    ...properties,
    name: `r${index}`,
    members: [first, ...rest].map(({ back, ...item }, at) => {
      const name = item.unnamed ? '' : `m${at}`;
      if (back === undefined) return { ...item, name };
      if (back > index) return { ...item, name, type: 'callback' };
      return {
        ...item,
        name,
        record: index - back,
        type: `${records[index - back].keyword} r${index - back}`,
      };
    }),
  }));
}

export function definition({ keyword, name, members, attribute = '' }) {
  const body = members.map(
    ({ type, name, count, width, attribute = '' }) =>
      `${type} ${name}${width === undefined ? (count ? `[${count}]` : '') : `:${width}`}${attribute};`,
  );
  return `${keyword} ${name} { ${body.join(' ')} }${attribute};`;
}
