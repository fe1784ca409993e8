/** Whether source text starts with a call of `memcpy` or its like, as opposed to assigning a struct. */
export function startsLibraryCopy(source: string): boolean {
  return /^(?:std|::|__builtin_)*(?:mem(?:cpy|move|set)|bcopy|bzero)\b/.test(source);
}
