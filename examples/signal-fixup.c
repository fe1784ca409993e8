/* HP's signal handler at work. Link with -lunalign. */
#include <stdio.h>

void allow_unaligned_data_access(void);
extern int unaligned_access_count;

#pragma pack 1
struct trade {
    char side;
    int shares;
};
#pragma pack

struct trade day[1000];

int main(void)
{
    int total = 0;
    allow_unaligned_data_access();
    for (int i = 0; i < 1000; i++)
        day[i].shares = 300;
    for (int i = 0; i < 1000; i++) {
#ifdef FIXED
        total += day[i].shares;
#else
        int *shares = &day[i].shares;
        total += *shares;
#endif
    }
    printf("%d shares, %d traps\n", total, unaligned_access_count);
    return 0;
}
