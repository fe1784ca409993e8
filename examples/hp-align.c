/* A struct laid out as on HP's older Series 300. */
#include <stdio.h>

#pragma HP_ALIGN HPUX_WORD PUSH
struct account {
    char grade;
    int balance;
};
#pragma HP_ALIGN POP

struct account savings = { 'A', 1200 };

#ifdef FIXED
void deposit(struct account *to) { to->balance += 34; }
#else
void deposit(int *balance) { *balance += 34; }
#endif

int main(void)
{
    printf("before: %d\n", savings.balance);
#ifdef FIXED
    deposit(&savings);
#else
    deposit(&savings.balance);
#endif
    printf("after:  %d\n", savings.balance);
    return 0;
}
