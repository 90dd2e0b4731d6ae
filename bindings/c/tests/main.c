#include "check.h"

// The argument is the folder that wayfare-ffi's `reference` example wrote.
int main(int argc, char **argv) {
    CHECK(argc == 2);
    OK(wf_set_threads(2));
    FAILS(WF_INVALID, "threads", wf_set_threads(3));
    test_reference(argv[1]);
    test_worlds();
    test_misuse();
    CHECK(wf_object_count() == 0);
    return 0;
}
