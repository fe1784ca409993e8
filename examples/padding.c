/* Where does the compiler put each member? */
#include <stddef.h>
#include <stdio.h>

struct sample {
#ifdef FIXED
    double level;
    short channel;
    char valid;
#else
    char valid;
    double level;
    short channel;
#endif
};

int main(void)
{
    printf("valid   at %zu\n", offsetof(struct sample, valid));
    printf("level   at %zu\n", offsetof(struct sample, level));
    printf("channel at %zu\n", offsetof(struct sample, channel));
    printf("size       %zu\n", sizeof(struct sample));
    return 0;
}
