// Copies a string, and puts a backslash before each quote and backslash.
// setup: for (size_t i = 0; i < n; i++) if (ba[i] == 0) text[i] = '"';
// decision: sse2 avx2 avx512 neon sve Vectorized
// run: escape_string(bo, text, n)
// run: escape_string(bo, ba, n)
size_t escape_string(uint8_t *output, const uint8_t *input, size_t length) {
    size_t output_length = 0;
    for (size_t i = 0; i < length; i++) {
        uint8_t character = input[i];
        if (character == '"' || character == '\\') output[output_length++] = '\\';
        output[output_length++] = character;
    }
    return output_length;
}
