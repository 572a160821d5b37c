// What makes clang write its less common IR: atomics, computed gotos, varargs, odd types and pointers
// that change type.
#include <stdarg.h>
#include <stdatomic.h>

typedef float quad __attribute__((vector_size(16)));
struct node { struct node *next; void (*visit)(struct node *); union { long n; char *text; }; };
struct span { char *begin; struct node *end; };
_Thread_local int counter;
static const char *const words[] = {"one", "two", "three"};
extern struct span find(struct span, long double);

int interpret(const unsigned char *code) {
  static void *const ops[] = {&&push, &&twice, &&stop};
  int top = 0;
  goto *ops[*code++];
push:
  top += *code++;
  goto *ops[*code++];
twice:
  top *= 2;
  goto *ops[*code++];
stop:
  return top;
}

long walk(struct node *list, _Atomic long *total, int n, ...) {
  va_list args;
  va_start(args, n);
  char buffer[n];
  struct span s = {buffer, 0};
  for (void *p = list; p; p = ((struct node *)p)->next) {
    struct node *it = p;
    long expected = it->n;
    it->visit(n & 1 ? it : (struct node *)words[n]);
    atomic_compare_exchange_weak(total, &expected, va_arg(args, long));
    atomic_fetch_or(total, counter++);
    s = find(s, va_arg(args, double) * 0.1L);
  }
  va_end(args);
  __asm__ goto("" :: "r"(s.end) :: empty);
  return s.begin - buffer;
empty:
  return (__int128)n << 70 >> n;
}

quad blend(quad a, quad b, _Complex double z, float *out, const float *in, int n) {
  for (int i = 0; i < n; i++) out[i] = in[i] > 33554432.0f ? __builtin_nanf("5") : in[i] * 0.1f;
  return __builtin_shufflevector(a, b, 0, 5, -1, 7) * (float)(z * z);
}

#ifdef __ARM_FEATURE_SVE
#include <arm_sve.h>
float dot(const float *a, long n) {
  svfloat32_t sum = svdup_f32(1);
  for (long i = 0; i < n; i += svcntw()) {
    svbool_t active = svwhilelt_b32(i, n);
    svfloat32x2_t pair = svld2(active, a + 2 * i);
    sum = svmla_m(active, sum, svget2(pair, 0), svget2(pair, 1));
  }
  return svaddv(svptrue_b32(), sum);
}
#endif
