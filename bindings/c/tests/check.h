#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wayfare.h>

static inline void check_at(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s (last error: %s)\n", file, line, what, wf_last_error());
        exit(1);
    }
}

#define CHECK(condition) check_at(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == WF_OK)
#define FAILS(code, words, call) CHECK((call) == (code) && strstr(wf_last_error(), words))
#define NEAR(value, wanted) CHECK(fabs((double)(value) - (wanted)) < 0.02)
#define POINT(...) ((const float[3]){__VA_ARGS__})

void test_misuse(void);
void test_reference(const char *folder);
void test_worlds(void);

// An open 2D navmesh, 20 by 20, for agents of radius 0.
WfMap *square(void);

#endif
