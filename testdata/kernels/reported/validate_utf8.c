// Returns the length of the longest prefix that is well-formed UTF-8. One character in four has two or three bytes.
// setup: for (size_t i = 0; i + 3 <= n; i++) if (ba[i] < 32) { text[i] = 0xc3; text[++i] = 0xa9; } else if (ba[i] < 64) { text[i] = 0xe2; text[++i] = 0x82; text[++i] = 0xac; }
// setup: if (at < n) text[at] = 0xff;
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: validate_utf8(text, n)
// run: validate_utf8(ba, n)
size_t validate_utf8(const uint8_t *string, size_t length) {
    size_t index = 0;
    while (index < length) {
        uint8_t lead = string[index];
        if (lead < 0x80) { index++; continue; }
        if (lead < 0xc2 || lead > 0xf4) break;
        size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        if (length - index < size) break;
        uint8_t lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
        uint8_t highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
        if (string[index + 1] < lowest || string[index + 1] > highest) break;
        if (size > 2 && (string[index + 2] & 0xc0) != 0x80) break;
        if (size > 3 && (string[index + 3] & 0xc0) != 0x80) break;
        index += size;
    }
    return index;
}
