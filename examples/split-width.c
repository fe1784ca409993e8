/* Two misaligned members. Try +u2, then +u1. */
#include <stdio.h>

#pragma pack 1
struct parcel {
    short route;
    int weight;
    char fragile;
#ifdef FIXED
    char spare;
#endif
    int price;
};
#pragma pack

struct parcel box = { .route = 12, .weight = 70000, .price = 1999 };

void show(const char *name, const int *number)
{
    printf("%s %d\n", name, *number);
}

int main(void)
{
    show("weight", &box.weight);
    show("price ", &box.price);
    return 0;
}
