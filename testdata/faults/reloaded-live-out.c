// A carried value that only the code after the loop uses must not be loaded again, since the loop has overwritten its element.
// RUN: clang -O0 -march=x86-64-v3 -S -emit-llvm %s -o - | llopt -verify-each -remarks -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.remarks && clang -O1 %t.ll -o %t && %t

// CHECK: rotate_channels, {{.*}}vectorized loop (first-order recurrence, interleaved access): VF 32; estimated
int rotate_channels(unsigned char *pixel, int n) {
    int last = 0;
    for (int i = 0; i < n; i++, pixel += 3) {
        int red = pixel[0], green = pixel[1];
        last = pixel[2];
        pixel[0] = green, pixel[1] = last, pixel[2] = red;
    }
    return last;
}

int main(void) {
    unsigned char pixels[3 * 80];
    for (int n = 1; n <= 80; n++) {
        for (int i = 0; i < 3 * n; i++) pixels[i] = i;
        if (rotate_channels(pixels, n) != 3 * n - 1) return 1;
    }
}
