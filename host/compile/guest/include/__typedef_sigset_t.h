/* One bit for each signal. The C library's own set is a single byte. */
#ifndef __wasilibc___typedef_sigset_t_h
#define __wasilibc___typedef_sigset_t_h
typedef unsigned sigset_t;
#endif
