/* LLVM lowers only setjmp and longjmp themselves, so the variants are written with them. */
#ifndef __UNALIGN_SETJMP_H
#define __UNALIGN_SETJMP_H
#include_next <setjmp.h>
#include <__typedef_sigset_t.h>
#ifdef __cplusplus
extern "C" {
#endif

int sigprocmask(int, const sigset_t *, sigset_t *);

static __inline__ struct __jmp_buf_tag *__save_mask(jmp_buf __env, int __save) {
  if ((__env->__fl = __save)) sigprocmask(0 /* SIG_BLOCK */, 0, (sigset_t *)__env->__ss);
  return __env;
}

static __inline__ struct __jmp_buf_tag *__restore_mask(jmp_buf __env) {
  if (__env->__fl) sigprocmask(2 /* SIG_SETMASK */, (sigset_t *)__env->__ss, 0);
  return __env;
}

#define sigsetjmp(env, save) setjmp(__save_mask(env, save))
#define siglongjmp(env, value) longjmp(__restore_mask(env), value)
#define _setjmp setjmp
#define _longjmp longjmp

#ifdef __cplusplus
}
#endif
#endif
