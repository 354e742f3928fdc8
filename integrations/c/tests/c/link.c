// The program that is linked in each way. Preparing a model calls the C++ that is in the library.

#include <stdio.h>
#include <throng.h>

int main(void) {
    static const char obj[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    ThrongModel model;
    if (throng_check_version(THRONG_VERSION) ||
        throng_model_load(THRONG_DESC(ThrongModelDesc, .bytes = {obj, sizeof obj - 1}), &model) ||
        throng_model_destroy(model)) {
        fprintf(stderr, "%s\n", throng_error_message());
        return 1;
    }
    return throng_model_destroy(model) != THRONG_RESULT_BAD_HANDLE;
}
