// Generic code that picks one of ten large always-inline routines by its element type.
//
// The test is a call of an inline function, as type traits are before inlining.
// With LOCAL_TEST it compares a local variable, which LLVM folds early by itself.
#define INLINE inline __attribute__((always_inline))

template <int Kind> struct Element {
  static constexpr int id = Kind;
  static INLINE int kind() { return Kind; }
};

void report(unsigned);

template <int N> INLINE unsigned mix(const unsigned *data, unsigned h) {
  h = (h ^ data[N]) * (2 * N + 1);
  if (h % 1021 == N) report(h);
  if constexpr (N % 16 != 0) return mix<N - 1>(data, h);
  return h;
}

#ifdef LOCAL_TEST
#define IS(k) (kind == k)
#else
#define IS(k) (T::kind() == k)
#endif
#define ARM(k) if (IS(k)) return mix<16 * k + 15>(data, h);

template <class T> INLINE unsigned step(const unsigned *data, unsigned h) {
  int kind = T::id;
  ARM(0) ARM(1) ARM(2) ARM(3) ARM(4) ARM(5) ARM(6) ARM(7) ARM(8) ARM(9)
  return h;
}

// A second level of tests, as when a generic container calls a generic element.
#undef ARM
#define ARM(k) if (IS(k)) return step<Element<k>>(data, step<T>(data, h + k));

template <class T, int Copy> unsigned digest(const unsigned *data, unsigned h) {
  int kind = T::id;
  h += Copy;
  ARM(0) ARM(1) ARM(2) ARM(3) ARM(4) ARM(5) ARM(6) ARM(7) ARM(8) ARM(9)
  return h;
}

#define INSTANCE(k, copy) template unsigned digest<Element<k>, copy>(const unsigned *, unsigned);
#define INSTANCES(k) INSTANCE(k, 0) INSTANCE(k, 1) INSTANCE(k, 2) INSTANCE(k, 3)
INSTANCES(0) INSTANCES(1) INSTANCES(2) INSTANCES(3) INSTANCES(4)
INSTANCES(5) INSTANCES(6) INSTANCES(7) INSTANCES(8) INSTANCES(9)
