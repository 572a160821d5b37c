// Text: the checksum of an IP packet.
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: internet_checksum(ba, n)
uint16_t internet_checksum(const uint8_t *data, size_t length) {
    uint32_t sum = 0;
    for (; length > 1; length -= 2, data += 2) sum += data[0] << 8 | data[1];
    if (length) sum += data[0] << 8;
    while (sum >> 16) sum = (sum & 0xffff) + (sum >> 16);
    return ~sum;
}
