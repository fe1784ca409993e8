/* A real trap and fixup on x86-64 Linux, where EFLAGS.AC makes a misaligned access raise SIGBUS.
   Prints the nanoseconds that one takes; fails if the loads did not all trap, or gave wrong values. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <ucontext.h>

enum { BATCHES = 20, LOADS = 200, LOAD_LENGTH = 2, ALIGNMENT_CHECK = 1 << 18 };

static _Alignas(8) unsigned char bytes[8] = {0, 1, 2, 3, 4};
static volatile long traps;

static void fix_up(int signal, siginfo_t *info, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  const volatile unsigned char *at = (unsigned char *)registers[REG_RDI];
  registers[REG_RAX] = at[0] | at[1] << 8 | at[2] << 16 | (unsigned)at[3] << 24;
  registers[REG_RIP] += LOAD_LENGTH;
  traps++;
}

/* The flags go through the stack, below the 128 bytes that the compiler may be using. */
static void set_flags(long keep, long add) {
  __asm__ volatile("sub $128, %%rsp; pushfq; and %0, (%%rsp); or %1, (%%rsp); popfq; add $128, %%rsp"
                   : : "r"(keep), "r"(add) : "cc", "memory");
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

int main(void) {
  sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = fix_up, .sa_flags = SA_SIGINFO}, NULL);
  unsigned total = 0, value;
  double best = 1e18;
  for (int batch = 0; batch < BATCHES; batch++) {
    double start = now();
    set_flags(-1, ALIGNMENT_CHECK);
    for (int i = 0; i < LOADS; i++, total += value)
      __asm__ volatile("movl (%%rdi), %%eax" : "=a"(value) : "D"(bytes + 1) : "memory");
    set_flags(~(long)ALIGNMENT_CHECK, 0);
    double time = now() - start;
    if (time < best) best = time;
  }
  printf("%.1f\n", best / LOADS);
  return traps != BATCHES * LOADS || total != BATCHES * LOADS * 0x04030201u;
}
