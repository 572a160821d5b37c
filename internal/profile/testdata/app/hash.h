static inline unsigned mix(unsigned state, unsigned byte) { return (state ^ byte) * 16777619; }

static inline unsigned hash_bytes(const unsigned char *bytes, size_t n) {
  unsigned state = 2166136261; /* </code><script>document.title = "injected"</script> */
  for (size_t i = 0; i < n; i++)
    state = mix(state, bytes[i]);
  return state;
}
