/* Makes as many misaligned loads as its argument says. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  volatile unsigned *odd = (unsigned *)((char *)calloc(2, sizeof *odd) + 1);
  unsigned total = 0;
  for (long count = atol(argv[1]); count > 0; count--) total += *odd;
  printf("%u\n", total);
  return 0;
}
