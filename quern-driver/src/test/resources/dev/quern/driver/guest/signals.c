#include "host.h"

#include <glob.h>
#include <setjmp.h>

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
static sigjmp_buf recovery;
static volatile sig_atomic_t is_expected;
static struct sigaction previous;
static int *volatile nowhere;

static void on_fault(int signal) {
    REQUIRE(is_expected);
    siglongjmp(recovery, signal);
}

static void handle_faults(void) {
    for (int i = 0; i < 4; i++) signal(faults[i], on_fault);
}

static void see_faults_arrive(void) {
    is_expected = 1;
    for (volatile int i = 0; i < 4; i++) {
        int caught = sigsetjmp(recovery, 1);
        if (!caught) raise(faults[i]);
        REQUIRE(caught == faults[i]);
    }
    if (!sigsetjmp(recovery, 1)) *nowhere = 1, _exit(99);
    is_expected = 0;
}

// On the debug device this keeps a Java thread in compiled loops, which faults at each safepoint.
static cl_mem start_long_kernel(void) {
    const char *source =
        "kernel void k(volatile global uint *a) { for (int i = 0; i < 1500000; i++) *a += 1; }";
    return start(source, "", 0, 1);
}

static void handlers_before(void) {
    handle_faults();
    open_device();
    REQUIRE(result(start_long_kernel()) == 1500000);
    see_faults_arrive();
}

static void handlers_after(void) {
    open_device();
    cl_mem count = start_long_kernel();
    handle_faults();
    // No call gives the driver a chance to notice.
    sleep(1);
    REQUIRE(result(count) == 1500000);
    see_faults_arrive();
}

static void report_and_chain(int signal, siginfo_t *info, void *state) {
    dprintf(1, "reported\n");
    previous.sa_sigaction(signal, info, state);
}

static void chaining_handler(void) {
    open_device();
    struct sigaction action = {.sa_sigaction = report_and_chain, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, &previous);
    compute();
    *nowhere = 1;
}

static void no_handler(void) {
    open_device();
    *nowhere = 1;
}

static void on_overflow(int signal) { _exit(signal == SIGSEGV ? 0 : 99); }

static int descend(volatile char *above, size_t levels) {
    volatile char frame[1024] = {*above};
    return levels ? descend(frame, levels - 1) + frame[1] : 0;
}

static void own_overflow(void) {
    static char spare[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_overflow, .sa_flags = SA_ONSTACK}, NULL);
    open_device();
    compute();
    exit(descend(spare, 1 << 20) + 99);
}

static void ignore(int signal) { (void)signal; }

static void other_actions(void) {
    struct sigaction before[NSIG] = {0}, after = {0};
    signal(SIGUSR2, ignore);
    signal(SIGINT, ignore);
    signal(SIGCHLD, SIG_IGN);
    for (int i = 1; i < NSIG; i++) sigaction(i, NULL, &before[i]);
    open_device();
    compute();
    for (int i = 1; i < NSIG; i++) {
        if (i == SIGSEGV || i == SIGBUS || i == SIGFPE || i == SIGILL) continue;
        if (sigaction(i, NULL, &after) != 0) continue;
        if (after.sa_handler != before[i].sa_handler) printf("signal %d was taken\n", i);
    }
}

static void *work_with_all_blocked(void *unused) {
    sigset_t all, before, after;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    pthread_sigmask(SIG_SETMASK, NULL, &before);
    if (!context) open_device();
    REQUIRE(result(start_long_kernel()) == 1500000);
    pthread_sigmask(SIG_SETMASK, NULL, &after);
    for (int i = 1; i < NSIG; i++) REQUIRE(sigismember(&before, i) == sigismember(&after, i));
    return unused;
}

static void masks(void) {
    on_thread(work_with_all_blocked, 1 << 20);
    on_thread(work_with_all_blocked, 1 << 20);
}

static int all_threads_block(int signal) {
    glob_t threads;
    char line[200];
    unsigned long long all = -1, mask;
    REQUIRE(glob("/proc/self/task/*/status", 0, NULL, &threads) == 0);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        FILE *status = fopen(threads.gl_pathv[i], "r");
        if (!status) return 0;
        while (fgets(line, sizeof line, status))
            if (sscanf(line, "SigBlk: %llx", &mask) == 1) all &= mask;
        fclose(status);
    }
    globfree(&threads);
    return all >> (signal - 1) & 1;
}

// The signals are blocked only after the driver's threads were made, so they inherit nothing.
static void waited_for(void) {
    int awaited[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE}, got;
    sigset_t set;
    open_device();
    compute();
    sigemptyset(&set);
    for (int i = 0; i < 8; i++) sigaddset(&set, awaited[i]);
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    // A thread has its parent's mask for a moment as it starts, and again as it ends.
    do usleep(300000); while (!all_threads_block(SIGHUP));
    for (int i = 0; i < 8; i++) {
        kill(getpid(), awaited[i]);
        usleep(10000);
        REQUIRE(sigwait(&set, &got) == 0 && got == awaited[i]);
    }
}

int main(int count, char **words) {
    REQUIRE(count == 2);
    CASE(handlers_before);
    CASE(handlers_after);
    CASE(chaining_handler);
    CASE(no_handler);
    CASE(own_overflow);
    CASE(other_actions);
    CASE(masks);
    CASE(waited_for);
    return 2;
}
