/* Runs each probe at offsets 0 to 15, first with SIGBUS asked for and then with the fixup, and writes the
   state after each to standard output. It needs no C library. See qemu.js. */
enum { EXIT = 1, WRITE = 4, PRCTL = 172 };
enum { SIGBUS = 10, SA_SIGINFO = 0x10, PR_SET_UNALIGN = 6, PR_UNALIGN_NOPRINT = 1, PR_UNALIGN_SIGBUS = 2 };

struct state {
  unsigned long long fr22;
  unsigned r19, r20, r21, fault_address;
};
struct siginfo {
  int number, error, code;
  unsigned address;
};
struct ucontext {
  unsigned header[6], flags, gr[32];
  unsigned long long fr[32];
  unsigned iasq[2], iaoq[2];
};

extern void (*const probes[])(volatile struct state *);
extern long system_call(long a, long b, long c, long number);
extern long set_action(long signal, const void *action);

volatile unsigned char buffer[SIZE] __attribute__((section(".buffer")));
static volatile struct state state;

static void on_sigbus(int number, struct siginfo *info, struct ucontext *context) {
  state.fault_address = info->address;
  context->iaoq[0] += 4;
  context->iaoq[1] += 4;
}

void run(void) {
  static const struct {
    void *handler;
    unsigned flags, mask[2];
  } action = {on_sigbus, SA_SIGINFO};
  set_action(SIGBUS, &action);
  for (int probe = 0; probes[probe]; probe++) {
    for (int mode = PR_UNALIGN_SIGBUS; mode >= PR_UNALIGN_NOPRINT; mode--) {
      if (system_call(PR_SET_UNALIGN, mode, 0, PRCTL) != 0) system_call(1, 0, 0, EXIT);
      for (int offset = 0; offset < 16; offset++) {
        for (int at = 0; at < SIZE; at++) buffer[at] = at * 7 + (at >> 8);
        state.fr22 = FR22;
        state.r19 = R19 + offset;
        state.r20 = R20;
        state.r21 = R21;
        state.fault_address = 0;
        probes[probe](&state);
        system_call(1, (long)&state, sizeof state, WRITE);
        system_call(1, (long)buffer, SIZE, WRITE);
      }
    }
  }
  system_call(0, 0, 0, EXIT);
}
