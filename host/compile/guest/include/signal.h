/* POSIX signals, with the target's numbers. The emulator implements the functions; WASI has none. */
#ifndef _SIGNAL_H
#define _SIGNAL_H
#include <__typedef_sigset_t.h>
#include <bits/signal.h>
#include <sys/types.h>
#ifdef __cplusplus
extern "C" {
#endif

typedef int sig_atomic_t;
typedef void (*sig_t)(int), (*sighandler_t)(int);

/* Small numbers are real functions in WebAssembly. */
#define SIG_DFL ((sig_t)0)
#define SIG_ERR ((sig_t)-1)
#define SIG_IGN ((sig_t)-2)

#define SIG_BLOCK 0
#define SIG_UNBLOCK 1
#define SIG_SETMASK 2

#define SA_SIGINFO 1
#define SA_NODEFER 2
#define SA_RESETHAND 4
#define SA_RESTART 8
#define SA_ONSTACK 16
#define SA_NOCLDSTOP 32

#define SI_USER 0
#define BUS_ADRALN 1
#define BUS_ADRERR 2
#define BUS_OBJERR 3
#define SEGV_MAPERR 1
#define SEGV_ACCERR 2

/* Every member is a word, so that no packing changes what the emulator reads and writes. */
typedef struct {
  int si_signo, si_code;
  void *si_addr;
  int si_errno, si_pid, si_uid;
} siginfo_t;

struct sigaction {
  __extension__ union {
    void (*sa_handler)(int);
    void (*sa_sigaction)(int, siginfo_t *, void *);
  };
  sigset_t sa_mask;
  int sa_flags;
};

sig_t signal(int, sig_t);
int sigaction(int, const struct sigaction *, struct sigaction *);
int sigprocmask(int, const sigset_t *, sigset_t *);
int raise(int);
int kill(pid_t, int);

static __inline__ int sigemptyset(sigset_t *__set) { return *__set = 0, 0; }
static __inline__ int sigfillset(sigset_t *__set) { return *__set = ~0u, 0; }
static __inline__ int sigaddset(sigset_t *__set, int __n) { return *__set |= 1u << __n, 0; }
static __inline__ int sigdelset(sigset_t *__set, int __n) { return *__set &= ~(1u << __n), 0; }
static __inline__ int sigismember(const sigset_t *__set, int __n) { return *__set >> __n & 1; }

static __inline__ char *__signal_text(int __n) {
  static const char *const __texts[] = {"Unknown signal", __SIGNAL_TEXTS};
  return (char *)__texts[__n > 0 && __n < NSIG ? __n : 0];
}
#define strsignal __signal_text

#ifdef __cplusplus
}
#endif
#endif
