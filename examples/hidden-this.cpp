// One packed member, written from outside and from inside.
#include <stdio.h>

#pragma pack 1
struct Counter {
#ifdef FIXED
    int total;
    char label;
#else
    char label;
    int total;
#endif
    void restart(int from) { total = from; }
};
#pragma pack

Counter laps;

int main()
{
    laps.label = 'L';
    laps.total = 7;
    printf("from outside: %d\n", laps.total);
    laps.restart(1000);
    printf("from inside:  %d\n", laps.total);
}
