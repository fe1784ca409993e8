// A packed struct that holds an ordinary one.
#include <stddef.h>
#include <stdio.h>

#ifdef FIXED
#pragma pack 1
#endif
struct Stamp {
    char zone;
    int seconds;
};

#pragma pack 1
struct Entry {
    char kind;
    int amount;
    Stamp when;
};
#pragma pack

Entry entry = { 'D', 250, { 'Z', 86399 } };

int main()
{
    printf("amount at %zu\n", offsetof(Entry, amount));
    printf("when   at %zu\n", offsetof(Entry, when));
    printf("size      %zu\n", sizeof(Entry));
    printf("%d at %d\n", entry.amount, entry.when.seconds);
}
