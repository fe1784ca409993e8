/* A word index: a growing hash table of strings with eviction. Much of its time is in the C library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry {
  struct entry *next, *newer, *older;
  unsigned hash;
  unsigned short count, room;
  int *places;
  char word[];
};

struct table {
  struct entry **buckets, *newest, *oldest;
  unsigned size, used, evicted;
};

enum { MOST_ENTRIES = 20000, MOST_PLACES = 64 };

static unsigned seed = 1;
static unsigned below(unsigned limit) { return ((seed = seed * 1664525 + 1013904223) >> 8) % limit; }

static unsigned hash_of(const char *word) {
  unsigned hash = 2166136261u;
  while (*word) hash = (hash ^ (unsigned char)*word++) * 16777619;
  return hash;
}

static struct entry **slot_of(struct table *table, const char *word, unsigned hash) {
  struct entry **slot = &table->buckets[hash & (table->size - 1)];
  while (*slot && ((*slot)->hash != hash || strcmp((*slot)->word, word))) slot = &(*slot)->next;
  return slot;
}

static void grow(struct table *table) {
  free(table->buckets);
  table->buckets = calloc(table->size *= 2, sizeof *table->buckets);
  for (struct entry *entry = table->newest; entry; entry = entry->older) {
    struct entry **bucket = &table->buckets[entry->hash & (table->size - 1)];
    entry->next = *bucket;
    *bucket = entry;
  }
}

static void leave_queue(struct table *table, struct entry *entry) {
  *(entry->newer ? &entry->newer->older : &table->newest) = entry->older;
  *(entry->older ? &entry->older->newer : &table->oldest) = entry->newer;
}

static void join_queue(struct table *table, struct entry *entry) {
  entry->newer = NULL;
  entry->older = table->newest;
  *(table->newest ? &table->newest->newer : &table->oldest) = entry;
  table->newest = entry;
}

static void evict(struct table *table) {
  struct entry *entry = table->oldest;
  *slot_of(table, entry->word, entry->hash) = entry->next;
  leave_queue(table, entry);
  free(entry->places);
  free(entry);
  table->used--;
  table->evicted++;
}

static void add(struct table *table, const char *word, int place) {
  unsigned hash = hash_of(word);
  struct entry **slot = slot_of(table, word, hash), *entry = *slot;
  if (entry) {
    leave_queue(table, entry);
  } else {
    entry = *slot = calloc(1, sizeof *entry + strlen(word) + 1);
    strcpy(entry->word, word);
    entry->hash = hash;
    table->used++;
  }
  join_queue(table, entry);
  if (entry->count == entry->room && entry->room < MOST_PLACES) {
    entry->room = entry->room ? 2 * entry->room : 2;
    entry->places = realloc(entry->places, entry->room * sizeof *entry->places);
  }
  if (entry->count < entry->room) entry->places[entry->count++] = place;
  if (table->used > MOST_ENTRIES) evict(table);
  if (table->used > table->size) grow(table);
}

static int by_count(const void *left, const void *right) {
  const struct entry *a = *(struct entry *const *)left, *b = *(struct entry *const *)right;
  return a->count != b->count ? b->count - a->count : strcmp(a->word, b->word);
}

static void report(const struct table *table) {
  struct entry **sorted = malloc(table->used * sizeof *sorted), **end = sorted;
  for (struct entry *entry = table->newest; entry; entry = entry->older) *end++ = entry;
  qsort(sorted, table->used, sizeof *sorted, by_count);
  const struct entry *middle = sorted[table->used / 2];
  printf("%u %u %s %d\n", table->used, table->evicted, middle->word, middle->places[0]);
  free(sorted);
}

int main(void) {
  static const char *const stems[] = {"align", "trap", "fix", "load", "store", "pack", "bus", "word"};
  struct table table = {calloc(16, sizeof(struct entry *)), NULL, NULL, 16, 0, 0};
  char word[32];
  for (int place = 1; place <= 1500000; place++) {
    unsigned rank = below(1 + below(1 + below(200000)));
    snprintf(word, sizeof word, "%s_%x", stems[rank % 8], rank / 8);
    add(&table, word, place);
    if (place % 300000 == 0) report(&table);
  }
  return 0;
}
