/* An IP header, parsed where it lies in an Ethernet frame. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct ip_header {
    uint8_t version, service;
    uint16_t length, id, fragment;
    uint8_t ttl, protocol;
    uint16_t checksum;
    uint32_t source, destination;
};

struct {
    uint8_t ethernet[14];
    uint8_t ip[20];
} frame = { { 0 }, { 0x45, 0, 0, 20, 0, 1, 0, 0, 64, 17, 0, 0,
                     192, 0, 2, 7, 192, 0, 2, 7 } };

int main(void)
{
#ifdef FIXED
    struct ip_header copy, *ip = &copy;
    memcpy(&copy, frame.ip, sizeof copy);
#else
    struct ip_header *ip = (struct ip_header *)frame.ip;
#endif
    printf("ttl %d\n", ip->ttl);
    printf("checksum %d\n", ip->checksum);
    uint32_t source = ip->source;
    printf("to itself: %s\n", source == ip->destination ? "yes" : "no");
    return 0;
}
