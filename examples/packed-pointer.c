/* A packed member, read by name and then through a pointer. */
#include <stdio.h>

#pragma pack 1
struct reading {
    char sensor;
    int value;
    short unit;
};
#pragma pack

struct reading last = { 'T', 451, 2 };

int main(void)
{
    printf("by name:    %d\n", last.value);
#ifdef FIXED
    int copy = last.value;
    int *p = &copy;
#else
    int *p = &last.value;
#endif
    printf("by pointer: %d\n", *p);
    return 0;
}
