/*
 * The library that an OpenCL loader opens. It starts a JVM, forwards every call to
 * dev.quern.driver.Driver, and keeps the JVM from disturbing the host program.
 *
 * The file jvm.options beside the library has the path of libjvm.so, the class path, and then the
 * JVM's options, one to a line.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fenv.h>
#include <jni.h>
#include <jvmti.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define COUNT(array) (sizeof(array) / sizeof *(array))

/*
 * The dispatch table in order, then the extension functions. Each number is the position of
 * errcode_ret, from 1. It is 0 if the function returns its error, and -1 if it reports none.
 */
#define FUNCTIONS(F) \
    F(GetPlatformIDs, 0) F(GetPlatformInfo, 0) F(GetDeviceIDs, 0) F(GetDeviceInfo, 0) \
    F(CreateContext, 6) F(CreateContextFromType, 5) F(RetainContext, 0) F(ReleaseContext, 0) \
    F(GetContextInfo, 0) F(CreateCommandQueue, 4) F(RetainCommandQueue, 0) \
    F(ReleaseCommandQueue, 0) F(GetCommandQueueInfo, 0) F(SetCommandQueueProperty, 0) \
    F(CreateBuffer, 5) F(CreateImage2D, 8) F(CreateImage3D, 10) F(RetainMemObject, 0) \
    F(ReleaseMemObject, 0) F(GetSupportedImageFormats, 0) F(GetMemObjectInfo, 0) \
    F(GetImageInfo, 0) F(CreateSampler, 5) F(RetainSampler, 0) F(ReleaseSampler, 0) \
    F(GetSamplerInfo, 0) F(CreateProgramWithSource, 5) F(CreateProgramWithBinary, 7) \
    F(RetainProgram, 0) F(ReleaseProgram, 0) F(BuildProgram, 0) F(UnloadCompiler, 0) \
    F(GetProgramInfo, 0) F(GetProgramBuildInfo, 0) F(CreateKernel, 3) \
    F(CreateKernelsInProgram, 0) F(RetainKernel, 0) F(ReleaseKernel, 0) F(SetKernelArg, 0) \
    F(GetKernelInfo, 0) F(GetKernelWorkGroupInfo, 0) F(WaitForEvents, 0) F(GetEventInfo, 0) \
    F(RetainEvent, 0) F(ReleaseEvent, 0) F(GetEventProfilingInfo, 0) F(Flush, 0) F(Finish, 0) \
    F(EnqueueReadBuffer, 0) F(EnqueueWriteBuffer, 0) F(EnqueueCopyBuffer, 0) \
    F(EnqueueReadImage, 0) F(EnqueueWriteImage, 0) F(EnqueueCopyImage, 0) \
    F(EnqueueCopyImageToBuffer, 0) F(EnqueueCopyBufferToImage, 0) F(EnqueueMapBuffer, 10) \
    F(EnqueueMapImage, 12) F(EnqueueUnmapMemObject, 0) F(EnqueueNDRangeKernel, 0) \
    F(EnqueueTask, 0) F(EnqueueNativeKernel, 0) F(EnqueueMarker, 0) F(EnqueueWaitForEvents, 0) \
    F(EnqueueBarrier, 0) F(GetExtensionFunctionAddress, 0) F(CreateFromGLBuffer, 4) \
    F(CreateFromGLTexture2D, 6) F(CreateFromGLTexture3D, 6) F(CreateFromGLRenderbuffer, 4) \
    F(GetGLObjectInfo, 0) F(GetGLTextureInfo, 0) F(EnqueueAcquireGLObjects, 0) \
    F(EnqueueReleaseGLObjects, 0) F(GetGLContextInfoKHR, 0) F(GetDeviceIDsFromD3D10KHR, 0) \
    F(CreateFromD3D10BufferKHR, 4) F(CreateFromD3D10Texture2DKHR, 5) \
    F(CreateFromD3D10Texture3DKHR, 5) F(EnqueueAcquireD3D10ObjectsKHR, 0) \
    F(EnqueueReleaseD3D10ObjectsKHR, 0) F(SetEventCallback, 0) F(CreateSubBuffer, 5) \
    F(SetMemObjectDestructorCallback, 0) F(CreateUserEvent, 2) F(SetUserEventStatus, 0) \
    F(EnqueueReadBufferRect, 0) F(EnqueueWriteBufferRect, 0) F(EnqueueCopyBufferRect, 0) \
    F(CreateSubDevicesEXT, 0) F(RetainDeviceEXT, 0) F(ReleaseDeviceEXT, 0) \
    F(CreateEventFromGLsyncKHR, 3) F(CreateSubDevices, 0) F(RetainDevice, 0) F(ReleaseDevice, 0) \
    F(CreateImage, 6) F(CreateProgramWithBuiltInKernels, 5) F(CompileProgram, 0) \
    F(LinkProgram, 9) F(UnloadPlatformCompiler, 0) F(GetKernelArgInfo, 0) F(EnqueueFillBuffer, 0) \
    F(EnqueueFillImage, 0) F(EnqueueMigrateMemObjects, 0) F(EnqueueMarkerWithWaitList, 0) \
    F(EnqueueBarrierWithWaitList, 0) F(GetExtensionFunctionAddressForPlatform, 0) \
    F(CreateFromGLTexture, 6) F(GetDeviceIDsFromD3D11KHR, 0) F(CreateFromD3D11BufferKHR, 4) \
    F(CreateFromD3D11Texture2DKHR, 5) F(CreateFromD3D11Texture3DKHR, 5) \
    F(CreateFromDX9MediaSurfaceKHR, 6) F(EnqueueAcquireD3D11ObjectsKHR, 0) \
    F(EnqueueReleaseD3D11ObjectsKHR, 0) F(GetDeviceIDsFromDX9MediaAdapterKHR, 0) \
    F(EnqueueAcquireDX9MediaSurfacesKHR, 0) F(EnqueueReleaseDX9MediaSurfacesKHR, 0) \
    F(CreateFromEGLImageKHR, 6) F(EnqueueAcquireEGLObjectsKHR, 0) \
    F(EnqueueReleaseEGLObjectsKHR, 0) F(CreateEventFromEGLSyncKHR, 4) \
    F(CreateCommandQueueWithProperties, 4) F(CreatePipe, 6) F(GetPipeInfo, 0) F(SVMAlloc, -1) \
    F(SVMFree, 0) F(EnqueueSVMFree, 0) F(EnqueueSVMMemcpy, 0) F(EnqueueSVMMemFill, 0) \
    F(EnqueueSVMMap, 0) F(EnqueueSVMUnmap, 0) F(CreateSamplerWithProperties, 3) \
    F(SetKernelArgSVMPointer, 0) F(SetKernelExecInfo, 0) F(GetKernelSubGroupInfoKHR, 0) \
    F(CloneKernel, 2) F(CreateProgramWithIL, 4) F(EnqueueSVMMigrateMem, 0) \
    F(GetDeviceAndHostTimer, 0) F(GetHostTimer, 0) F(GetKernelSubGroupInfo, 0) \
    F(SetDefaultDeviceCommandQueue, 0) F(SetProgramReleaseCallback, 0) \
    F(SetProgramSpecializationConstant, 0) F(CreateBufferWithProperties, 6) \
    F(CreateImageWithProperties, 7) F(SetContextDestructorCallback, 0) \
    F(GetKernelSuggestedLocalWorkSizeKHR, 0) F(CreateCommandQueueWithPropertiesKHR, 4) \
    F(CreateCommandBufferKHR, 4) F(RetainCommandBufferKHR, 0) F(ReleaseCommandBufferKHR, 0) \
    F(FinalizeCommandBufferKHR, 0) F(EnqueueCommandBufferKHR, 0) F(GetCommandBufferInfoKHR, 0) \
    F(CommandBarrierWithWaitListKHR, 0) F(CommandCopyBufferKHR, 0) F(CommandCopyBufferRectKHR, 0) \
    F(CommandCopyBufferToImageKHR, 0) F(CommandCopyImageKHR, 0) F(CommandCopyImageToBufferKHR, 0) \
    F(CommandFillBufferKHR, 0) F(CommandFillImageKHR, 0) F(CommandNDRangeKernelKHR, 0) \
    F(CommandSVMMemcpyKHR, 0) F(CommandSVMMemFillKHR, 0)

#define INDEX(name, errcode) name,
#define NAME(name, errcode) "cl" #name,
#define SPACED_NAME(name, errcode) " cl" #name
#define ERRCODE(name, errcode) errcode,
enum { FUNCTIONS(INDEX) FUNCTION_COUNT };
static const char *const names[] = {FUNCTIONS(NAME)};
static const signed char errcode_positions[] = {FUNCTIONS(ERRCODE)};

enum {
    CL_SUCCESS = 0,
    CL_DEVICE_NOT_FOUND = -1,
    CL_OUT_OF_RESOURCES = -5,
    CL_INVALID_VALUE = -30,
    CL_INVALID_PLATFORM = -32,
    CL_DEVICE_TYPE_GPU = 4,
    CL_PLATFORM_PROFILE = 0x900,
    CL_PLATFORM_VERSION = 0x901,
    CL_PLATFORM_NAME = 0x902,
    CL_PLATFORM_VENDOR = 0x903,
    CL_PLATFORM_EXTENSIONS = 0x904,
    CL_PLATFORM_ICD_SUFFIX_KHR = 0x920,
};
#define CL_ICD2_TAG_KHR ((void *)0x4F50454E434C3331)

/* Every parameter and result of OpenCL is an integer or a pointer, and takes one word. */
typedef intptr_t word;

static void *table[FUNCTION_COUNT];
static struct platform {
    void **table;
    void *loader_data;
} platform = {table, NULL};

/* ---- Faults ------------------------------------------------------------------------------------
 *
 * The JVM stops its threads, and finds null pointers, by letting them fault. So a handler of ours
 * stands in front of the host's, and passes on whatever is not the JVM's.
 *
 * A host that installs a handler later saves ours, and may call it or put it back. Ours must then
 * lead to the handler that it hid at that time, so there is a separate one for each of the host's.
 */

#define LEVELS(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11)
#define FRONT_NAME(level) front_##level,
#define FRONT(level) \
    static void front_##level(int signal, siginfo_t *info, void *context) { \
        handle_fault(level, signal, info, context); \
    }
static void handle_fault(int level, int signal, siginfo_t *info, void *context);
LEVELS(FRONT)
static void (*const fronts[])(int, siginfo_t *, void *) = {LEVELS(FRONT_NAME)};

static const int faults[] = {SIGILL, SIGBUS, SIGFPE, SIGSEGV};
static struct sigaction hidden[SIGSEGV + 1][COUNT(fronts)];
static int (*offer_to_jvm)(int signal, siginfo_t *info, void *context, int abort_otherwise);

/* The thread that is running exit handlers, or 0. */
static atomic_int exiting_thread;

/* Exit handlers may free a kernel's memory, or take a Vulkan driver apart, under a command. The
 * thread that then faults or aborts must not end the process with a status of its own. */
static void wait_for_exit(void) {
    while (exiting_thread && exiting_thread != syscall(SYS_gettid)) pause();
}

static void on_abort(int signal, siginfo_t *info, void *context) {
    (void)context;
    if (info->si_code == SI_TKILL && info->si_pid == getpid()) wait_for_exit();
    sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(signal);
}

static void on_exit_start(void *unused) {
    (void)unused;
    if (!exiting_thread) exiting_thread = syscall(SYS_gettid);
    struct sigaction action;
    sigaction(SIGABRT, NULL, &action);
    if (action.sa_handler != SIG_DFL) return;
    sigaction(SIGABRT, &(struct sigaction){.sa_sigaction = on_abort, .sa_flags = SA_SIGINFO}, NULL);
}

/* Returns whether the signal was blocked before. */
static bool mask_signal(int how, int signal) {
    sigset_t set, before;
    sigemptyset(&set);
    sigaddset(&set, signal);
    pthread_sigmask(how, &set, &before);
    return sigismember(&before, signal);
}

static void handle_fault(int level, int signal, siginfo_t *info, void *context) {
    bool is_sent = info && info->si_code <= 0;
    if (info && context && !is_sent && offer_to_jvm && offer_to_jvm(signal, info, context, false))
        return;
    if (!is_sent) wait_for_exit();
    struct sigaction host = hidden[signal][level];
    if (host.sa_handler == SIG_IGN && is_sent) return;
    if (!(host.sa_flags & SA_NODEFER)) mask_signal(SIG_BLOCK, signal); /* the JVM unblocks it */
    if (host.sa_handler == SIG_IGN || host.sa_handler == SIG_DFL) {
        sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        raise(signal);
        return;
    }
    if (host.sa_flags & SA_RESETHAND) hidden[signal][level].sa_handler = SIG_DFL;
    host.sa_sigaction(signal, info, context);
}

static void step_in_front_of(int signal) {
    struct sigaction action, *hosts = hidden[signal];
    static size_t used[SIGSEGV + 1];
    sigaction(signal, NULL, &action);
    for (size_t level = 0; level < COUNT(fronts); level++) {
        if (action.sa_sigaction != fronts[level]) continue;
        if (action.sa_flags & SA_SIGINFO) return;
        action = hosts[level]; /* signal() put ours back, without its flags */
    }
    size_t level = 0;
    while (level < used[signal] && hosts[level].sa_handler != action.sa_handler) level++;
    if (level == COUNT(fronts)) level--;
    if (level == used[signal]) used[signal]++;
    hosts[level] = action;
    action.sa_sigaction = fronts[level];
    action.sa_flags = (action.sa_flags | SA_SIGINFO) & ~SA_RESETHAND;
    sigaction(signal, &action, NULL);
}

static void stay_in_front(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (!offer_to_jvm) return;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < COUNT(faults); i++) step_in_front_of(faults[i]);
    pthread_mutex_unlock(&lock);
}

/* ---- Threads -------------------------------------------------------------------------------- */

/* Java needs this much of the caller's stack, and knows of only so much of the main thread's. */
enum { STACK_NEEDED = 384 << 10, STACK_KNOWN = 8 << 20 };

/* A thread that makes calls for one whose own stack will not do. */
struct deputy {
    sem_t asked, answered;
    int function; /* negative to make it end */
    word *arguments, result;
};

static _Thread_local struct thread {
    uintptr_t stack_low, stack_high; /* where a call may start */
    long checked_at;
    bool is_hosts, blocks_faults, is_attached;
    struct deputy *deputy;
} self;

static JavaVM *jvm;
static pthread_key_t thread_key;
static _Atomic(const char *) refusal; /* why there is no Java to call */

/* The host's signals are for the host's threads. */
static sigset_t all_but_faults(void) {
    sigset_t set;
    sigfillset(&set);
    for (size_t i = 0; i < COUNT(faults); i++) sigdelset(&set, faults[i]);
    return set;
}

/* A new Java thread has inherited the signal mask and floating-point mode of a host's thread. */
static void JNICALL on_java_thread_start(jvmtiEnv *tools, JNIEnv *env, jthread thread) {
    (void)tools, (void)env, (void)thread;
    if (self.is_hosts) return;
    sigset_t mask = all_but_faults();
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    fesetenv(FE_DFL_ENV);
}

static void on_thread_end(void *unused) {
    (void)unused;
    if (self.deputy) {
        self.deputy->function = -1;
        sem_post(&self.deputy->asked);
    }
    if (self.is_attached && !refusal) (*jvm)->DetachCurrentThread(jvm);
    self = (struct thread){0};
}

int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);

static void meet_thread(void) {
    pthread_attr_t attributes;
    void *low;
    size_t size;
    self.is_hosts = true;
    pthread_setspecific(thread_key, &self);
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    self.stack_high = (uintptr_t)low + size;
    self.stack_low = (uintptr_t)low + STACK_NEEDED;
    if (syscall(SYS_gettid) != getpid()) return;
    if (size > STACK_KNOWN) self.stack_low += size - STACK_KNOWN;
    /* The main thread's destructors run only in exit, before any handler. */
    __cxa_thread_atexit_impl(on_exit_start, NULL, &platform);
}

/* Java's environment for this thread, or null if memory has run out. */
static JNIEnv *attach(void) {
    void *env = NULL;
    if ((*jvm)->GetEnv(jvm, &env, JNI_VERSION_1_8) == JNI_OK) return env;
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    self.is_attached = (*jvm)->AttachCurrentThreadAsDaemon(jvm, &env, NULL) == JNI_OK;
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return self.is_attached ? env : NULL;
}

/* The vector unit's mode and flags. The functions of fenv.h are too slow for every call. */
#if defined(__x86_64__)
enum { DEFAULT_FLOATS = 0x1F80, FLOAT_FLAGS = 0x3F };
static uint64_t get_floats(void) { return __builtin_ia32_stmxcsr(); }
static void set_floats(uint64_t state) { __builtin_ia32_ldmxcsr(state); }
#elif defined(__aarch64__)
#define DEFAULT_FLOATS 0
#define FLOAT_FLAGS UINT64_C(0xFFFFFFFF)
static uint64_t get_floats(void) {
    uint64_t mode, flags;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(mode), "=r"(flags));
    return mode << 32 | flags;
}
static void set_floats(uint64_t state) {
    __asm__ volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(state >> 32), "r"(state & FLOAT_FLAGS));
}
#else
#error "the driver is for x86-64 and 64-bit Arm"
#endif

/* ---- Starting ------------------------------------------------------------------------------- */

static char folder[PATH_MAX];
static bool is_jvm_hosts;
static jclass driver, upcall_maker;
static jmethodID driver_call;

static char jvm_complaint[200];
static _Thread_local sigjmp_buf *on_failed_start;

static void say_no_devices(const char *why, const char *detail) {
    dprintf(STDERR_FILENO, "quern: no OpenCL devices: %s%s\n", why, detail);
}

/* Refuses every call from now on, and returns false. */
static bool give_up(const char *why, const char *detail) {
    say_no_devices(why, detail);
    refusal = why;
    return false;
}

/*
 * Gets all that the JVM prints. It logs each operation just before it stops threads for it, which
 * is the moment to see that the host has not replaced our handlers.
 */
static jint JNICALL on_jvm_output(FILE *stream, const char *format, va_list values) {
    stay_in_front();
    if (stream != stdout && stream != stderr) return vfprintf(stream, format, values);
    if (!on_failed_start) return 0;
    size_t used = strlen(jvm_complaint);
    return vsnprintf(jvm_complaint + used, sizeof jvm_complaint - used, format, values);
}

/* The JVM would end the process when it cannot start. */
static void JNICALL on_jvm_abort(void) {
    if (on_failed_start) siglongjmp(*on_failed_start, 1);
}

/* The environment that the JVM starts in. It is never freed: other threads may be reading it. */
static char **jvm_environment(void) {
    size_t count = 0, kept = 2;
    while (environ && environ[count]) count++;
    char **list = calloc(kept + count + 1, sizeof *list);
    /* The JVM sets the locale from the environment, which then changes nothing. */
    if (!list || asprintf(&list[0], "LC_ALL=%s", setlocale(LC_ALL, NULL)) < 0) return environ;
    /* It takes SIGUSR2 for its profiler unless given another. Linux never sends SIGSTKFLT. */
    list[1] = "_JAVA_SR_SIGNUM=16";
    for (size_t i = 0; i < count; i++) {
        char *entry = environ[i];
        bool is_for_other_jvms = strstr(entry, "JAVA_TOOL_OPTIONS=") == entry
                                 || strstr(entry, "_JAVA_OPTIONS=") == entry;
        if (!is_for_other_jvms) list[kept++] = entry;
    }
    return list;
}

/* Puts back the host's actions for the signals that a library of the JDK has taken. */
static void restore_signals(const struct sigaction *hosts) {
    for (int signal = 1; signal < NSIG; signal++) {
        struct sigaction now;
        Dl_info owner;
        if (sigaction(signal, NULL, &now) != 0 || !dladdr(now.sa_handler, &owner)) continue;
        if (strstr(owner.dli_fname, "/libjvm.so") || strstr(owner.dli_fname, "/libnio.so"))
            sigaction(signal, &hosts[signal], NULL);
    }
}

static void watch_java_threads(void) {
    jvmtiEnv *tools;
    if ((*jvm)->GetEnv(jvm, (void **)&tools, JVMTI_VERSION_1_2) != JNI_OK) return;
    jvmtiEventCallbacks callbacks = {.ThreadStart = on_java_thread_start};
    (*tools)->SetEventCallbacks(tools, &callbacks, sizeof callbacks);
    (*tools)->SetEventNotificationMode(tools, JVMTI_ENABLE, JVMTI_EVENT_THREAD_START, NULL);
}

static bool try_create_jvm(void *library, JavaVMInitArgs *arguments) {
    jint (*create)(JavaVM **, JNIEnv **, void *) = dlsym(library, "JNI_CreateJavaVM");
    sigjmp_buf failure;
    JNIEnv *env;
    on_failed_start = &failure;
    volatile bool has_failed = true;
    if (sigsetjmp(failure, false) == 0) has_failed = create(&jvm, &env, arguments) != JNI_OK;
    on_failed_start = NULL;
    if (has_failed) return false;
    self.is_attached = true;
    watch_java_threads();
    /* These classes each take a signal when they are first used, so that had better be now. */
    if (!(*env)->FindClass(env, "sun/nio/ch/NativeThread")) (*env)->ExceptionClear(env);
    struct sigaction children;
    sigaction(SIGCHLD, NULL, &children);
    if (!(*env)->FindClass(env, "java/lang/ProcessImpl")) (*env)->ExceptionClear(env);
    sigaction(SIGCHLD, &children, NULL);
    return true;
}

/* Creates the JVM, and undoes what that does to the process and to this thread. */
static bool create_jvm(const char *path, const char *class_path, char *option_lines) {
    void *library = dlopen(path, RTLD_LAZY);
    if (!library) return give_up("cannot load Java: ", dlerror());
    JavaVMOption options[100] = {{"vfprintf", on_jvm_output}, {"abort", on_jvm_abort}};
    size_t count = 2;
    if (asprintf(&options[count++].optionString, "-Djava.class.path=%s", class_path) < 0)
        return give_up("out of memory", "");
    char *extra = getenv("QUERN_JAVA_OPTIONS"), *option;
    extra = extra ? strdup(extra) : NULL;
    while (count < COUNT(options)
           && ((option = strsep(&option_lines, "\n")) || (option = strsep(&extra, " \t\n"))))
        if (*option) options[count++].optionString = option;

    static struct sigaction actions[NSIG];
    for (int signal = 1; signal < NSIG; signal++) sigaction(signal, NULL, &actions[signal]);
    sigset_t mask, quiet = all_but_faults();
    pthread_sigmask(SIG_SETMASK, &quiet, &mask);
    /* Java takes the encoding of file names from this thread's locale. */
    locale_t locale = uselocale(newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0));
    char **environment = environ;
    environ = jvm_environment();
    offer_to_jvm = dlsym(library, "JVM_handle_linux_signal");
    stay_in_front();

    bool has_started =
        try_create_jvm(library, &(JavaVMInitArgs){JNI_VERSION_1_8, count, options, JNI_FALSE});

    environ = environment;
    uselocale(locale);
    restore_signals(actions);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (has_started) return true;
    for (char *end; (end = strchr(jvm_complaint, '\n'));) *end = end[1] ? ' ' : '\0';
    return give_up("Java did not start: ", jvm_complaint);
}

static bool find_host_jvm(void) {
    void *library = dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD);
    jint (*list)(JavaVM **, jsize, jsize *) =
        library ? dlsym(library, "JNI_GetCreatedJavaVMs") : NULL;
    jsize count = 0;
    return list && list(&jvm, 1, &count) == JNI_OK && count == 1;
}

/* Calls a static method or a constructor, or with a receiver a method. Null after an exception. */
static jobject invoke(JNIEnv *env, const char *type, jobject receiver, const char *name,
                      const char *signature, ...) {
    jclass owner = (*env)->ExceptionCheck(env) ? NULL : (*env)->FindClass(env, type);
    if (!owner) return NULL;
    bool is_static = !receiver && *name != '<';
    jmethodID method =
        (is_static ? (*env)->GetStaticMethodID : (*env)->GetMethodID)(env, owner, name, signature);
    if (!method) return NULL;
    va_list values;
    va_start(values, signature);
    jobject result = is_static  ? (*env)->CallStaticObjectMethodV(env, owner, method, values)
                     : receiver ? (*env)->CallObjectMethodV(env, receiver, method, values)
                                : (*env)->NewObjectV(env, owner, method, values);
    va_end(values);
    return (*env)->ExceptionCheck(env) ? NULL : result;
}

static bool is_new_enough(JNIEnv *env) {
    jstring version = invoke(env, "java/lang/System", NULL, "getProperty",
                             "(Ljava/lang/String;)Ljava/lang/String;",
                             (*env)->NewStringUTF(env, "java.specification.version"));
    const char *text = version ? (*env)->GetStringUTFChars(env, version, NULL) : "";
    return atoi(text) >= 25
           || give_up("Quern needs Java 25 or later, and this program runs on Java ", text);
}

/* A loader of Quern's jars that sees none of the host's classes. */
static jobject own_class_loader(JNIEnv *env, char *class_path) {
    jsize count = 1;
    for (const char *at = class_path; *at; at++) count += *at == ':';
    jarray urls = (*env)->NewObjectArray(env, count, (*env)->FindClass(env, "java/net/URL"), NULL);
    for (jsize i = 0; i < count && !(*env)->ExceptionCheck(env); i++) {
        jstring path = (*env)->NewStringUTF(env, strsep(&class_path, ":"));
        jobject file = invoke(env, "java/io/File", NULL, "<init>", "(Ljava/lang/String;)V", path);
        jobject uri = invoke(env, "java/io/File", file, "toURI", "()Ljava/net/URI;");
        jobject url = invoke(env, "java/net/URI", uri, "toURL", "()Ljava/net/URL;");
        if (url) (*env)->SetObjectArrayElement(env, urls, i, url);
    }
    jobject parent = invoke(env, "java/lang/ClassLoader", NULL, "getPlatformClassLoader",
                            "()Ljava/lang/ClassLoader;");
    return invoke(env, "java/net/URLClassLoader", NULL, "<init>",
                  "([Ljava/net/URL;Ljava/lang/ClassLoader;)V", urls, parent);
}

static jclass load_class(JNIEnv *env, jobject loader, const char *name) {
    if ((*env)->ExceptionCheck(env)) return NULL;
    jclass type = invoke(env, "java/lang/ClassLoader", loader, "loadClass",
                         "(Ljava/lang/String;)Ljava/lang/Class;", (*env)->NewStringUTF(env, name));
    return type ? (*env)->NewGlobalRef(env, type) : NULL;
}

static void start_driver(JNIEnv *env, jobject loader) {
    upcall_maker = load_class(env, loader, "dev.quern.driver.Upcall");
    driver = load_class(env, loader, "dev.quern.driver.Driver");
    driver_call = driver ? (*env)->GetStaticMethodID(env, driver, "call", "(IJ)J") : NULL;
    const char *shape = "(JLjava/lang/String;)V";
    jmethodID start = driver_call ? (*env)->GetStaticMethodID(env, driver, "start", shape) : NULL;
    if (start) {
        jstring list = (*env)->NewStringUTF(env, &FUNCTIONS(SPACED_NAME)[1]);
        (*env)->CallStaticVoidMethod(env, driver, start, (jlong)&platform, list);
    }
    jthrowable failure = (*env)->ExceptionOccurred(env);
    if (!failure) return;
    (*env)->ExceptionClear(env);
    jstring text = invoke(env, "java/lang/Object", failure, "toString", "()Ljava/lang/String;");
    give_up("Quern did not start: ", text ? (*env)->GetStringUTFChars(env, text, NULL) : "");
    (*env)->ExceptionClear(env);
}

static char *read_options(void) {
    char path[PATH_MAX + 20], *text = NULL;
    size_t size;
    snprintf(path, sizeof path, "%s/jvm.options", folder);
    FILE *file = fopen(path, "re");
    if (!file || getdelim(&text, &size, '\0', file) < 0 || !strchr(text, '\n')) {
        give_up("cannot read ", path);
        text = NULL;
    }
    if (file) fclose(file);
    return text;
}

static const char FORKED[] =
    "quern: OpenCL calls fail in a process that was forked after its parent had used OpenCL;"
    " fork earlier, or exec (in Python, use multiprocessing's 'spawn')\n";

/* A child has none of the JVM's threads, and would wait for them for ever. */
static void on_fork(void) {
    refusal = FORKED;
    offer_to_jvm = NULL;
    self.deputy = NULL;
}

static void start(void) {
    pthread_atfork(NULL, NULL, on_fork);
    char *lines = read_options();
    if (!lines) return;
    char *libjvm = strsep(&lines, "\n"), *class_path = strsep(&lines, "\n");
    is_jvm_hosts = find_host_jvm();
    if (!is_jvm_hosts && !create_jvm(libjvm, class_path, lines)) return;
    JNIEnv *env = attach();
    if (!env || (*env)->PushLocalFrame(env, 1000) != JNI_OK) {
        give_up("out of memory", "");
        return;
    }
    if (!is_jvm_hosts) {
        start_driver(env, invoke(env, "java/lang/ClassLoader", NULL, "getSystemClassLoader",
                                 "()Ljava/lang/ClassLoader;"));
    } else if (is_new_enough(env)) {
        start_driver(env, own_class_loader(env, class_path));
    }
    (*env)->PopLocalFrame(env, NULL);
}

/* ---- Forwarding ----------------------------------------------------------------------------- */

static word refuse(int function, word *arguments) {
    static atomic_flag has_explained = ATOMIC_FLAG_INIT;
    if (refusal == FORKED && !atomic_flag_test_and_set(&has_explained))
        dprintf(STDERR_FILENO, "%s", FORKED);
    if (function == GetDeviceIDs && arguments[4]) *(uint32_t *)arguments[4] = 0;
    bool wants_devices = function == GetDeviceIDs || function == CreateContextFromType;
    int error = wants_devices ? CL_DEVICE_NOT_FOUND : CL_OUT_OF_RESOURCES;
    int position = errcode_positions[function];
    if (position > 0 && arguments[position - 1]) *(int32_t *)arguments[position - 1] = error;
    return position == 0 ? error : 0;
}

/* An upcall stub saves 80 ns a call over JNI, but takes 6 ms to make. */
enum { CALLS_BEFORE_UPCALL = 100000 };
static jlong (*_Atomic upcall)(jint function, jlong arguments);

static word call_driver(JNIEnv *env, int function, word *arguments) {
    static atomic_uint calls;
    if (upcall) return upcall(function, (jlong)arguments);
    if (++calls == CALLS_BEFORE_UPCALL) {
        jmethodID make = (*env)->GetStaticMethodID(env, upcall_maker, "address", "()J");
        jlong address = make ? (*env)->CallStaticLongMethod(env, upcall_maker, make) : 0;
        if (!(*env)->ExceptionCheck(env)) upcall = (void *)address;
        (*env)->ExceptionClear(env);
    }
    word result = (*env)->CallStaticLongMethod(env, driver, driver_call, function, arguments);
    if (!(*env)->ExceptionCheck(env)) return result;
    (*env)->ExceptionClear(env);
    return refuse(function, arguments);
}

static word call_java(int function, word *arguments) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!upcall) pthread_once(&once, start);
    JNIEnv *env = refusal ? NULL : attach();
    if (!env) return refuse(function, arguments);
    /* A Java host's native code may be cleaning up after an exception of its own. */
    jthrowable pending = is_jvm_hosts ? (*env)->ExceptionOccurred(env) : NULL;
    if (pending) (*env)->ExceptionClear(env);
    word result = call_driver(env, function, arguments);
    if (pending) (*env)->Throw(env, pending);
    return result;
}

/* Looking at the signals takes system calls, so each thread does it once in a tick of the clock. */
static void check_signals(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (now.tv_nsec + 1 == self.checked_at) return;
    self.checked_at = now.tv_nsec + 1;
    stay_in_front();
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    self.blocks_faults = sigismember(&mask, SIGSEGV);
}

/* Gives Java the default floating-point mode and its faults, and the host its own state back. */
static word call_here(int function, word *arguments) {
    int error = errno;
    uint64_t floats = get_floats();
    if ((floats & ~FLOAT_FLAGS) != DEFAULT_FLOATS) set_floats(DEFAULT_FLOATS);
    check_signals();
    bool blocks_faults = self.blocks_faults && mask_signal(SIG_UNBLOCK, SIGSEGV);
    word result = call_java(function, arguments);
    if (blocks_faults) {
        mask_signal(SIG_BLOCK, SIGSEGV);
        self.blocks_faults = true; /* a call from a callback saw it unblocked */
    }
    if (get_floats() != floats) set_floats(floats);
    errno = error;
    return result;
}

static void *serve(void *argument) {
    struct deputy *deputy = argument;
    sigset_t mask = all_but_faults();
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    meet_thread();
    for (;;) {
        while (sem_wait(&deputy->asked) != 0) continue;
        if (deputy->function < 0) break;
        deputy->result = call_here(deputy->function, deputy->arguments);
        sem_post(&deputy->answered);
    }
    free(deputy);
    return NULL;
}

static struct deputy *start_deputy(void) {
    struct deputy *deputy = malloc(sizeof *deputy);
    if (!deputy) return NULL;
    sem_init(&deputy->asked, false, 0);
    sem_init(&deputy->answered, false, 0);
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_KNOWN);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    int error = pthread_create(&thread, &attributes, serve, deputy);
    pthread_attr_destroy(&attributes);
    if (error) free(deputy);
    return error ? NULL : deputy;
}

/* Whether this thread's stack has a call of the exported function. */
static bool is_inside(const char *function) {
    void *frames[200];
    Dl_info owner;
    for (int i = backtrace(frames, COUNT(frames)); i-- > 0;)
        if (dladdr(frames[i], &owner) && owner.dli_sname && !strcmp(owner.dli_sname, function))
            return true;
    return false;
}

/* A library's constructor runs under dlopen's lock, for which the JVM's threads would wait. */
static bool may_start(void) {
    static atomic_flag has_explained = ATOMIC_FLAG_INIT;
    if (!is_inside("dlopen")) return true;
    if (!atomic_flag_test_and_set(&has_explained))
        say_no_devices("Java cannot start inside dlopen; call OpenCL after it has returned", "");
    return false;
}

static word forward(int function, word *arguments) {
    if (refusal || (!jvm && !may_start())) return refuse(function, arguments);
    if (!self.is_hosts) meet_thread();
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (here > self.stack_low && here < self.stack_high) return call_here(function, arguments);
    /* The stack is small, nearly full, or a coroutine's. */
    if (!self.deputy && !(self.deputy = start_deputy())) return refuse(function, arguments);
    self.deputy->function = function;
    self.deputy->arguments = arguments;
    sem_post(&self.deputy->asked);
    while (sem_wait(&self.deputy->answered) != 0) continue;
    return self.deputy->result;
}

/* No function has more than 16 parameters. Those that the caller did not pass are never used. */
#define FORWARDER(name, errcode) \
    static word forward_##name(word a, word b, word c, word d, word e, word f, word g, word h, \
                               word i, word j, word k, word l, word m, word n, word o, word p) { \
        return forward(name, (word[]){a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p}); \
    }
#define FORWARDER_NAME(name, errcode) forward_##name,
FUNCTIONS(FORWARDER)
static void *functions[] = {FUNCTIONS(FORWARDER_NAME)};

/* ---- What the loader asks before any program needs Java: cl_khr_icd ------------------------- */

static int32_t get_platforms(uint32_t capacity, struct platform **list, uint32_t *count) {
    if (list ? capacity == 0 : !count) return CL_INVALID_VALUE;
    if (list) *list = &platform;
    if (count) *count = 1;
    return CL_SUCCESS;
}

static const char *platform_text(uint32_t query) {
    switch (query) {
    case CL_PLATFORM_PROFILE: return "FULL_PROFILE";
    case CL_PLATFORM_VERSION: return "OpenCL 3.0 Quern " QUERN_VERSION;
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return "Quern";
    case CL_PLATFORM_EXTENSIONS:
        return "cl_khr_icd cl_khr_extended_versioning cl_khr_create_command_queue "
               "cl_khr_il_program cl_khr_spirv_linkonce_odr cl_khr_spirv_no_integer_wrap_decoration "
               "cl_khr_suggested_local_work_size cl_khr_command_buffer";
    case CL_PLATFORM_ICD_SUFFIX_KHR: return "QUERN";
    default: return NULL;
    }
}

static int32_t get_platform_info(struct platform *which, uint32_t query, size_t capacity,
                                 char *value, size_t *size) {
    const char *text = platform_text(query);
    if (!text)
        return forward(GetPlatformInfo,
                       (word[16]){(word)which, query, capacity, (word)value, (word)size});
    if (which && which != &platform) return CL_INVALID_PLATFORM;
    if (value && capacity <= strlen(text)) return CL_INVALID_VALUE;
    if (value) strcpy(value, text);
    if (size) *size = strlen(text) + 1;
    return CL_SUCCESS;
}

/*
 * Inside clGetPlatformIDs, ocl-icd counts devices just to put the platforms in order. No program
 * sees those counts, unless through a layer, so they are no reason to start Java.
 */
static bool is_loader_sorting(void *caller) {
    Dl_info owner;
    return dladdr(caller, &owner) && strstr(owner.dli_fname, "/libOpenCL")
           && !getenv("OPENCL_LAYERS") && is_inside("clGetPlatformIDs");
}

static int32_t get_devices(word which, uint64_t type, uint32_t capacity, word list,
                           uint32_t *count) {
    if (!jvm && !list && count && is_loader_sorting(__builtin_return_address(0))) {
        *count = type != CL_DEVICE_TYPE_GPU;
        return *count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
    }
    return forward(GetDeviceIDs, (word[16]){which, type, capacity, list, (word)count});
}

static void *get_function(struct platform *which, const char *name) {
    for (int i = 0; which == &platform && name && i < FUNCTION_COUNT; i++)
        if (strcmp(name, names[i]) == 0) return functions[i];
    return NULL;
}

static int32_t set_loader_data(struct platform *which, void *data) {
    if (which != &platform) return CL_INVALID_PLATFORM;
    platform.loader_data = data;
    return CL_SUCCESS;
}

static void *get_extension(const char *name) {
    if (!name) return NULL;
    if (!strcmp(name, "clIcdGetPlatformIDsKHR")) return get_platforms;
    if (!strcmp(name, "clIcdGetFunctionAddressForPlatformKHR")) return get_function;
    if (!strcmp(name, "clIcdSetPlatformDispatchDataKHR")) return set_loader_data;
    if (!strcmp(name, "clCreateProgramWithILKHR")) return functions[CreateProgramWithIL];
    for (int i = 0; i < FUNCTION_COUNT; i++) {
        bool is_offered = i == GetPlatformInfo || i == GetKernelSubGroupInfoKHR
                          || i >= GetKernelSuggestedLocalWorkSizeKHR;
        if (is_offered && !strcmp(name, names[i])) return functions[i];
    }
    return NULL;
}

static void *get_platform_extension(struct platform *which, const char *name) {
    return which == &platform ? get_extension(name) : NULL;
}

/* The table has the static names, since the loader exports these same ones. */
EXPORT __typeof__(get_platforms) clIcdGetPlatformIDsKHR __attribute__((alias("get_platforms")));
EXPORT __typeof__(get_platform_info) clGetPlatformInfo __attribute__((alias("get_platform_info")));
EXPORT __typeof__(get_extension) clGetExtensionFunctionAddress
    __attribute__((alias("get_extension")));

__attribute__((constructor)) static void on_load(void) {
    functions[GetPlatformIDs] = get_platforms;
    functions[GetPlatformInfo] = get_platform_info;
    functions[GetDeviceIDs] = get_devices;
    functions[GetExtensionFunctionAddress] = get_extension;
    functions[GetExtensionFunctionAddressForPlatform] = get_platform_extension;
    memcpy(table, functions, sizeof table);
    /* No loader calls these two through the table, and the tag marks version 2 of cl_khr_icd. */
    table[GetPlatformIDs] = table[UnloadCompiler] = CL_ICD2_TAG_KHR;
    pthread_key_create(&thread_key, on_thread_end);

    /* The host may change directory before it needs Java. */
    Dl_info library;
    if (dladdr(table, &library) && realpath(library.dli_fname, folder))
        *strrchr(folder, '/') = '\0';
}
