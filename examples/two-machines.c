/* One address, two machines. Try --arch ia64. */
#include <stdio.h>

#ifndef FIXED
#pragma pack 4
#endif
struct file_info {
    int mode;
    long long bytes;
};
#pragma pack

struct file_info info = { 0644, 5000000000LL };

long long kilobytes(const long long *bytes)
{
    return *bytes / 1000;
}

int main(void)
{
    printf("%lld kB\n", kilobytes(&info.bytes));
    return 0;
}
