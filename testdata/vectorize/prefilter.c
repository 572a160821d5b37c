// A loop that stays scalar gets a search for the next iteration that leaves its fast path.
// RUN: clang -O1 -S -emit-llvm %s -o %t.in.ll
// RUN: llopt -verify-each -multiversion=off -remarks %t.in.ll -o %t.out.ll 2>&1 | FileCheck %s
// RUN: clang -O2 -DREFERENCE -c %s -o %t.o && clang %t.out.ll %t.o -o %t.new && %t.new
//
// A second run finds nothing to do, and neither does one without speculative loads.
// RUN: llopt -multiversion=off -remarks %t.out.ll -o /dev/null 2>&1 | not grep prefilter,
// RUN: llopt -speculative-loads=off -remarks %t.in.ll -o /dev/null 2>&1 | not grep prefilter,
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#ifdef REFERENCE
#define FUNCTION(name) long name##_reference(uint8_t *text, long length, const char *word)
#else
#define FUNCTION(name) long name##_reference(uint8_t *, long, const char *); __attribute__((noinline)) long name(uint8_t *text, long length, const char *word)
#endif

__attribute__((noinline)) static void mark(uint8_t *character) { *character = 'x'; }

// CHECK: count_by_memcmp, {{.*}} vectorized loop (prefilter, early exit)
FUNCTION(count_by_memcmp) {
    long word_length = strlen(word), total = 0;
    for (long i = 0; i + word_length <= length; i++)
        if (!memcmp(text + i, word, word_length)) total += i;
    return total;
}

// CHECK: find_by_strncmp, {{.*}} vectorized loop (prefilter, early exit)
FUNCTION(find_by_strncmp) {
    long i = 0;
    while (text[i] && strncmp((char *)text + i, word, 5)) i++;
    return i;
}

// Two empty strings are equal, although their second bytes may differ.
// CHECK: find_by_strcmp, {{.*}} vectorized loop (prefilter, early exit)
FUNCTION(find_by_strcmp) {
    long total = 0;
    for (long i = 0; i < length; i++)
        if (!strcmp((char *)text + i, word)) total += i;
    return total;
}

// CHECK: find_last, {{.*}} vectorized loop (prefilter, early exit)
FUNCTION(find_last) {
    long word_length = strlen(word);
    for (long i = length - word_length; i >= 0; i--) {
        long j = 0;
        while (j < word_length && text[i + j] == (uint8_t)word[j]) j++;
        if (j == word_length) return i;
    }
    return -1;
}

// The slow path removes a later candidate, and the fast path has a reduction.
// CHECK: overwrite_ahead, {{.*}} vectorized loop (prefilter, sum, early exit)
FUNCTION(overwrite_ahead) {
    long total = 0;
    for (long i = 0; i + 4 < length; i++) {
        if (text[i] == 'a') mark(text + i + 3);
        total += text[i];
    }
    return total;
}

// CHECK: skip_escapes, {{.*}} vectorized loop (prefilter, early exit)
FUNCTION(skip_escapes) {
    long i = 0;
    while (i < length && text[i] != 0) i += text[i] == 'a' ? 2 : 1;
    return i;
}

// CHECK: use_sign, {{.*}} loop not vectorized: it calls `memcmp`
FUNCTION(use_sign) {
    long word_length = strlen(word), total = 0;
    for (long i = 0; i + word_length <= length; i++) total += memcmp(text + i, word, word_length) < 0;
    return total;
}

// CHECK: call_often, {{.*}} loop not vectorized: it calls `mark`
FUNCTION(call_often) {
    for (long i = 0; i < length; i++)
        if (__builtin_expect(text[i] > 'a', 1)) mark(text + i);
    return 0;
}

// CHECK: obey_pragma, {{.*}} a pragma disables it
FUNCTION(obey_pragma) {
#pragma clang loop vectorize(disable)
    for (long i = 0; i < length; i++)
        if (text[i] == 'a') mark(text + i);
    return 0;
}

#ifndef REFERENCE
enum { PAGE = 4096 };

// Returns the end of two pages, before an unmapped one.
static uint8_t *allocate_guarded(void) {
    uint8_t *pages = mmap(0, 3 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + 2 * PAGE, PAGE, PROT_NONE);
    return pages + 2 * PAGE;
}

#define PAIR(name) {name, name##_reference}

__attribute__((optnone)) int main(void) {
    long (*functions[][2])(uint8_t *, long, const char *) = {
        PAIR(count_by_memcmp), PAIR(find_by_strncmp), PAIR(find_by_strcmp), PAIR(find_last), PAIR(overwrite_ahead), PAIR(skip_escapes),
    };
    const char *words[] = {"", "a", "ab", "abab"};
    uint8_t *ends[] = {allocate_guarded(), allocate_guarded()}, *word_end = allocate_guarded();
    uint32_t random = 1;
    for (int trial = 0; trial < 3000; trial++) {
        long length = 1 + trial * 37 % (trial % 7 ? 400 : 2 * PAGE), results[2];
        uint8_t *texts[] = {ends[0] - length, ends[1] - length};
        for (long i = 0; i < length; i++) {
            random = random * 1664525 + 1013904223;
            texts[0][i] = texts[1][i] = i == length - 1 ? 0 : (random >> 8) % (1 << trial % 11) ? 'x' : "ab"[random >> 31];
        }
        const char *word = words[random >> 20 & 3];
        word = strcpy((char *)word_end - strlen(word) - 1, word);
        for (int side = 0; side < 2; side++) results[side] = functions[trial % 6][side](texts[side], length, word);
        if (results[0] != results[1] || memcmp(texts[0], texts[1], length)) return 1;
    }
    return 0;
}
#endif
