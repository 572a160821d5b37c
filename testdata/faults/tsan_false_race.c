// ThreadSanitizer sees no read of a table entry that the source does not read.
// RUN: llopt cc -mllopt -remarks -O2 -g -mssse3 -fsanitize=thread %s -o x 2>&1 | grep 'sanitizer could report' && setarch -R ./x
#include <pthread.h>
#include <unistd.h>
char table[16];
unsigned char indices[1024], out[1024];
__attribute__((noinline)) void translate(int count) {
    for (int i = 0; i < count; i++) out[i] = table[indices[i] & 15];
}
static void *write_last_entry(void *unused) {
    table[15] = 1;
    return 0;
}
int main(int argc, char **argv) {
    pthread_t writer;
    pthread_create(&writer, 0, write_last_entry, 0);
    usleep(100000);
    translate(1023 + argc); // Every index is 0, so table[15] is never read.
    pthread_join(writer, 0);
    return 0;
}
