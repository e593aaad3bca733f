#include "host.h"

#include <fenv.h>
#include <locale.h>
#include <sys/prctl.h>
#include <sys/resource.h>

// The environment names a locale, which this program has not asked for.
static void locale(void) {
    FILE *header = fopen("größe.h", "w");
    fputs("#define SIZE 42\n", header);
    fclose(header);
    open_device();
    const char *source = "#include \"größe.h\"\nkernel void k(global uint *a) { *a = SIZE; }";
    REQUIRE(result(start(source, "-I .", 0, 1)) == 42);
    REQUIRE(!strcmp(setlocale(LC_ALL, NULL), "C") && uselocale((locale_t)0) == LC_GLOBAL_LOCALE);
    remove("größe.h");
}

// The JVM remembers the directory that it started in.
static void directory(void) {
    char inner[] = "innerXXXXXX";
    open_device();
    REQUIRE(mkdtemp(inner) && chdir(inner) == 0);
    locale();
}

static void mixed_locale(void) {
    REQUIRE(setlocale(LC_TIME, "C.UTF-8"));
    char *before = strdup(setlocale(LC_ALL, NULL));
    open_device();
    REQUIRE(!strcmp(setlocale(LC_ALL, NULL), before));
}

static void floats(void) {
    fenv_t before = {0}, after = {0};
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
    fegetenv(&before);
    open_device();
    // A denormal, a sum that rounds down, and a division by zero: at run time, and folded.
    const char *source =
        "uint f(float one) {"
        "  return as_uint(one * 0x1p-126f / 2) == 0x400000 && one + 0x1p-30f == one"
        "      && isinf(one / (one - 1)); }"
        "kernel void k(global uint *a) { atomic_add(a, f(get_global_size(1)) && f(1.0f)); }";
    REQUIRE(result(start(source, "", 0, 1)) == 1);
    REQUIRE(result(start(source, "", 0, 1 << 18)) == 1 << 18);
    // A busy program's calls take another way into Java.
    for (int i = 0; i < 150000; i++) OK(clFinish(queue));
    REQUIRE(fetestexcept(FE_ALL_EXCEPT) == 0 && fegetround() == FE_UPWARD);
    fegetenv(&after);
#ifdef __x86_64__
    REQUIRE(before.__mxcsr == after.__mxcsr && before.__control_word == after.__control_word);
#else
    REQUIRE(!memcmp(&before, &after, sizeof before));
#endif
}

static char *environment(void) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    for (char **entry = environ; *entry; entry++) fprintf(stream, "%s\n", *entry);
    fclose(stream);
    return text;
}

static void process(void) {
    struct rlimit files, now;
    char name[16], line[16], *variables = environment();
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = 200;
    setrlimit(RLIMIT_NOFILE, &files);
    prctl(PR_SET_NAME, "mine");
    printf("buffered, ");
    open_device();
    compute();
    printf("%s", fgets(line, sizeof line, stdin));
    getrlimit(RLIMIT_NOFILE, &now);
    prctl(PR_GET_NAME, name);
    REQUIRE(now.rlim_cur == 200 && !strcmp(name, "mine") && !strcmp(variables, environment()));
    exit(42);
}

// A launch on several threads moves Quern's own, and lowers the priority of the JVM's compiler.
static void scheduling(void) {
    cpu_set_t before, after;
    REQUIRE(sched_getaffinity(0, sizeof before, &before) == 0);
    int niceness = getpriority(PRIO_PROCESS, 0);
    open_device();
    const char *source = "kernel void k(global uint *a) { while (atomic_inc(a) % 4); }";
    REQUIRE(result(start(source, "", 0, 1 << 20)) == (4 << 20) - 3);
    REQUIRE(sched_getaffinity(0, sizeof after, &after) == 0 && CPU_EQUAL(&before, &after));
    REQUIRE(getpriority(PRIO_PROCESS, 0) == niceness);
}

int main(int count, char **words) {
    REQUIRE(count == 2);
    CASE(locale);
    CASE(directory);
    CASE(mixed_locale);
    CASE(floats);
    CASE(process);
    CASE(scheduling);
    return 2;
}
