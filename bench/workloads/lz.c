/* An LZ77 compressor with hash chains and a bit stream, and its decompressor, on made-up prose. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 1 << 15, HASH_SIZE = 1 << 14, SHORTEST = 3, LONGEST = 258, TRIES = 24, TEXT_SIZE = 1 << 20 };

struct bits { unsigned char *at; unsigned pending; int count; };
struct matcher { const unsigned char *text; int size, *head; unsigned short *back; };
struct match { int length, distance; };

static unsigned seed = 1;
static unsigned below(unsigned limit) { return ((seed = seed * 1664525 + 1013904223) >> 8) % limit; }

static void make_text(unsigned char *text, int size) {
  static char words[2000][12];
  for (int i = 0; i < 2000; i++) {
    int length = 2 + below(9);
    for (int j = 0; j < length; j++) words[i][j] = "etaoinshrdlucmfwyp"[below(1 + below(18))];
    words[i][length] = 0;
  }
  for (int at = 0; at < size;) {
    for (const char *letter = words[below(1 + below(1 + below(2000)))]; *letter && at < size;) text[at++] = *letter++;
    if (at < size) text[at++] = below(12) ? ' ' : '\n';
  }
}

static void put(struct bits *out, unsigned value, int count) {
  out->pending |= value << out->count;
  for (out->count += count; out->count >= 8; out->count -= 8) {
    *out->at++ = out->pending;
    out->pending >>= 8;
  }
}

static unsigned take(struct bits *in, int count) {
  for (; in->count < count; in->count += 8) in->pending |= (unsigned)*in->at++ << in->count;
  unsigned value = in->pending & ((1u << count) - 1);
  in->pending >>= count;
  in->count -= count;
  return value;
}

/* Elias gamma: small numbers take few bits. */
static void put_gamma(struct bits *out, unsigned value) {
  int width = 0;
  while (value >> (width + 1)) width++;
  put(out, 1u << width, width + 1);
  put(out, value - (1u << width), width);
}

static unsigned take_gamma(struct bits *in) {
  int width = 0;
  while (!take(in, 1)) width++;
  return (1u << width) + take(in, width);
}

static void remember(struct matcher *m, int at) {
  if (at + SHORTEST > m->size) return;
  const unsigned char *p = m->text + at;
  int *head = &m->head[(p[0] << 9 ^ p[1] << 5 ^ p[2]) % HASH_SIZE];
  m->back[at % WINDOW] = *head >= 0 && at - *head < WINDOW ? at - *head : 0;
  *head = at;
}

static struct match longest_match(const struct matcher *m, int at) {
  struct match best = {0, 0};
  if (at + SHORTEST > m->size) return best;
  int limit = m->size - at < LONGEST ? m->size - at : LONGEST;
  for (int from = at, tries = TRIES; tries-- && m->back[from % WINDOW];) {
    from -= m->back[from % WINDOW];
    if (at - from >= WINDOW) break;
    int length = 0;
    while (length < limit && m->text[from + length] == m->text[at + length]) length++;
    if (length > best.length) best = (struct match){length, at - from};
  }
  return best;
}

static int compress(const unsigned char *text, int size, unsigned char *packed) {
  struct matcher m = {text, size, malloc(HASH_SIZE * sizeof(int)), malloc(WINDOW * sizeof(short))};
  struct bits out = {packed, 0, 0};
  memset(m.head, -1, HASH_SIZE * sizeof(int));
  for (int at = 0; at < size; at++) {
    remember(&m, at);
    struct match match = longest_match(&m, at);
    if (match.length < SHORTEST) {
      put(&out, text[at] << 1, 9);
      continue;
    }
    put(&out, match.distance << 1 | 1, 16);
    put_gamma(&out, match.length - SHORTEST + 1);
    while (--match.length) remember(&m, ++at);
  }
  put(&out, 0, 7);
  free(m.head);
  free(m.back);
  return out.at - packed;
}

static void expand(unsigned char *packed, unsigned char *text, int size) {
  struct bits in = {packed, 0, 0};
  for (unsigned char *end = text + size; text < end;) {
    if (!take(&in, 1)) {
      *text++ = take(&in, 8);
      continue;
    }
    const unsigned char *from = text - take(&in, 15);
    for (int length = take_gamma(&in) + SHORTEST - 1; length--;) *text++ = *from++;
  }
}

int main(void) {
  unsigned char *text = malloc(TEXT_SIZE), *packed = malloc(2 * TEXT_SIZE), *copy = malloc(TEXT_SIZE);
  for (int round = 0; round < 8; round++) {
    make_text(text, TEXT_SIZE);
    int size = compress(text, TEXT_SIZE, packed);
    expand(packed, copy, TEXT_SIZE);
    printf("%d %s\n", size, memcmp(text, copy, TEXT_SIZE) ? "damaged" : "intact");
  }
  return 0;
}
