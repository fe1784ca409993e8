// IA-64's 82-bit register format. A register is a 64-bit significand with an explicit integer bit, then a
// "head": the sign above a 17-bit exponent.
import { Format } from '../host/machine/abi';

const SIGN_BIT: u64 = 17;
const ALL_ONES: u64 = 0x1ffff;
const BIAS: u64 = 0xffff;
const INTEGER_EXPONENT: u64 = BIAS + 63;
const INTEGER_BIT: u64 = 1 << 63;
const EXTENDED_EXPONENT_BITS: u64 = 15;
/** With a zero significand, this head is NaTVal. */
const NAT_HEAD: u64 = 0x1fffe;


@inline
function put(register: usize, significand: u64, head: u64): void {
  store<u64>(register, significand);
  store<u64>(register, head, 8);
}


@inline
function ones(bits: u64): u64 {
  return ((<u64>1) << bits) - 1;
}


@inline
function widenExponent(exponent: u64, bits: u64): u64 {
  return exponent == ones(bits) ? ALL_ONES : exponent + BIAS - ones(bits - 1);
}

/** A store does not round: it keeps the exponent's top bit and its low ones. */
@inline
function narrowHead(register: usize, bits: u64): u64 {
  const head = load<u64>(register, 8);
  return ((head >> (SIGN_BIT - 1)) << (bits - 1)) | (head & ones(bits - 1));
}


@inline
function unpack(register: usize, value: u64, exponentBits: u64, fractionBits: u64): void {
  const sign = (value >> (exponentBits + fractionBits)) << SIGN_BIT;
  const exponent = (value >> fractionBits) & ones(exponentBits);
  const fraction = (value & ones(fractionBits)) << (63 - fractionBits);
  if (exponent) put(register, INTEGER_BIT | fraction, sign | widenExponent(exponent, exponentBits));
  // A denormal stays unnormalised, under the exponent of the smallest normal number.
  else put(register, fraction, sign | (fraction ? widenExponent(1, exponentBits) : 0));
}


@inline
function pack(register: usize, exponentBits: u64, fractionBits: u64): u64 {
  const significand = load<u64>(register);
  let head = narrowHead(register, exponentBits);
  if (!(significand & INTEGER_BIT)) head &= ~ones(exponentBits);
  return (head << fractionBits) | ((significand & ~INTEGER_BIT) >> (63 - fractionBits));
}

/** `high` is what the format has beyond eight bytes. */
export function fillFloat(register: usize, format: Format, low: u64, high: u64): void {
  if (format == Format.Double) unpack(register, low, 11, 52);
  else if (format == Format.Single) unpack(register, low, 8, 23);
  else if (format == Format.Significand) put(register, low, INTEGER_EXPONENT);
  else if (format == Format.FloatSpill) put(register, low, high & ones(SIGN_BIT + 1));
  else {
    const exponent = high & ones(EXTENDED_EXPONENT_BITS);
    const sign = (high >> EXTENDED_EXPONENT_BITS) << SIGN_BIT;
    put(register, low, sign | (exponent ? widenExponent(exponent, EXTENDED_EXPONENT_BITS) : 0));
  }
}

export function lowBitsOf(register: usize, format: Format): u64 {
  if (format == Format.Double) return pack(register, 11, 52);
  return format == Format.Single ? pack(register, 8, 23) : load<u64>(register);
}


@inline
export function highBitsOf(register: usize, format: Format): u64 {
  return format == Format.Extended ? narrowHead(register, EXTENDED_EXPONENT_BITS) : load<u64>(register, 8);
}

export function setNatValue(register: usize): void {
  put(register, 0, NAT_HEAD);
}


@inline
export function isNatValue(register: usize): bool {
  return load<u64>(register, 8) == NAT_HEAD && load<u64>(register) == 0;
}
