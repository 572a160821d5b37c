float sum(const float *a, int n);
float dot(const float *a, const float *b, int n);
int find(const int *a, int n, int key);
