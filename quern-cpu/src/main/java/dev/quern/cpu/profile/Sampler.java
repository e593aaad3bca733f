package dev.quern.cpu.profile;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.cpu.jit.CodeGenerator;
import dev.quern.cpu.jit.Linkers;
import dev.quern.cpu.jit.Llvm;
import dev.quern.cpu.jit.MachineCode;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.NativeCall;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Counts where threads are in machine code. Each has a POSIX timer, which needs no privilege, and
 * the handler of its signal is itself machine code, since Java cannot run in one. A signal may
 * arrive after its timer is gone, so the handler and all that it reads last as long as the process.
 */
public final class Sampler implements AutoCloseable {
    /**
     * A sample can cost 20 microseconds in a virtual machine. A prime number of them keeps samples
     * out of step with anything else.
     */
    private static final long PERIOD_NANOS = 997_000;

    // Kinds of place in the code.
    private static final int BUILTIN = 1;
    private static final int RETURN = 2;

    private static final int SIGPROF = 27;
    private static final long SA_SIGINFO_AND_RESTART = 0x10000004;
    private static final int SIGEV_THREAD_ID = 4;
    private static final int CLOCK_MONOTONIC = 1;

    /** The word of the flags in C's {@code struct sigaction}, which starts with the handler. */
    private static final int ACTION_FLAGS = 17;

    private static final int EVENT_BYTES = 64;

    // System calls, since older C libraries have these in another file, or not at all.
    private static final int GETTID = Llvm.IS_ARM ? 178 : 186;
    private static final int TIMER_CREATE = Llvm.IS_ARM ? 107 : 222;
    private static final int TIMER_SETTIME = Llvm.IS_ARM ? 110 : 223;
    private static final int TIMER_DELETE = Llvm.IS_ARM ? 111 : 226;

    // Registers in a ucontext_t. x86 has no link register, and its pc is never a return address
    // while it is in a builtin.
    private static final int PC = Llvm.IS_ARM ? 440 : 168;
    private static final int SP = Llvm.IS_ARM ? 432 : 160;
    private static final int LINK = Llvm.IS_ARM ? 424 : PC;

    /** The handler's variable with the first region; null until it is installed. */
    private static @Nullable MemorySegment installed;

    private static boolean isInUse;

    /** A stretch of code, with a count and a kind for each byte. */
    public static final class Region {
        private final MemorySegment header;
        private final MemorySegment cells;

        Region(long address, int size) {
            cells = Arena.global().allocate(JAVA_INT, 2L * size);
            header = Arena.global().allocateFrom(JAVA_LONG, 0, address, size, cells.address());
        }

        /** A sample at this offset is to count for the call that led there. */
        void markBuiltin(int offset) {
            cells.setAtIndex(JAVA_INT, 2L * offset + 1, BUILTIN);
        }

        /** A call in the user's code returns to this offset. */
        void markReturn(int offset) {
            cells.setAtIndex(JAVA_INT, 2L * offset + 1, RETURN);
        }

        public long samples() {
            int[] words = cells.toArray(JAVA_INT);
            long sum = 0;
            for (int i = 0; i < words.length; i += 2) sum += Integer.toUnsignedLong(words[i]);
            return sum;
        }

        long samples(int offset) {
            return Integer.toUnsignedLong(cells.getAtIndex(JAVA_INT, 2L * offset));
        }
    }

    private final MemorySegment syscall;
    private final MemorySegment firstRegion;
    private final Map<Thread, Integer> timers = new ConcurrentHashMap<>();

    /** A process can have one at a time. */
    public Sampler(Llvm llvm) {
        requireLinux("profiling");
        syscall = function("syscall");
        firstRegion = acquire(llvm);
    }

    private static synchronized MemorySegment acquire(Llvm llvm) {
        if (isInUse) throw new CodedException("this process is already being profiled");
        if (installed == null) installed = install(llvm);
        isInUse = true;
        return installed;
    }

    static void requireLinux(String what) {
        if (!"Linux".equals(System.getProperty("os.name")))
            throw new CodedException(what + " needs Linux");
    }

    private static MemorySegment function(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    private static MemorySegment install(Llvm llvm) {
        MachineCode handler;
        try (var generator = new CodeGenerator(llvm, llvm.host());
                var linkers = new Linkers(llvm)) {
            byte[] object =
                    generator.compile(
                            handlerText(), CodeGenerator.Effort.TIDY, CodeGenerator.Output.OBJECT);
            handler = linkers.link(List.of(object), "quern_sample");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment action = arena.allocate(JAVA_LONG, ACTION_FLAGS + 2);
            action.setAtIndex(JAVA_LONG, 0, handler.addressOf("quern_sample"));
            action.setAtIndex(JAVA_LONG, ACTION_FLAGS, SA_SIGINFO_AND_RESTART);
            check(
                    "sigaction",
                    NativeCall.call(function("sigaction"), SIGPROF, action.address(), 0));
        }
        return MemorySegment.ofAddress(handler.addressOf("quern_regions")).reinterpret(Long.BYTES);
    }

    private static String handlerText() {
        try (InputStream text =
                Objects.requireNonNull(Sampler.class.getResourceAsStream("sampler.ll"))) {
            return new String(text.readAllBytes(), UTF_8)
                    .replace("$PC", Integer.toString(PC))
                    .replace("$SP", Integer.toString(SP))
                    .replace("$LINK", Integer.toString(LINK))
                    .replace("$BUILTIN", Integer.toString(BUILTIN))
                    .replace("$RETURN", Integer.toString(RETURN));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void check(String call, long result) {
        if ((int) result != 0)
            throw new CodedException("cannot take samples: the system refused " + call);
    }

    /** Counts samples in code that has not run yet, and that stays linked until this is closed. */
    public synchronized void watch(Region region) {
        region.header.set(JAVA_LONG, 0, firstRegion.get(JAVA_LONG, 0));
        JAVA_LONG.varHandle().setVolatile(firstRegion, 0L, region.header.address());
    }

    /** Samples the calling thread from now on. */
    public void enrol() {
        if (!timers.containsKey(Thread.currentThread())) startTimer();
    }

    private void startTimer() {
        try (Arena arena = Arena.ofConfined()) {
            int thread = (int) NativeCall.call(syscall, GETTID);
            MemorySegment event =
                    arena.allocate(EVENT_BYTES, Long.BYTES)
                            .copyFrom(
                                    MemorySegment.ofArray(
                                            new int[] {0, 0, SIGPROF, SIGEV_THREAD_ID, thread}));
            MemorySegment result = arena.allocate(JAVA_INT);
            check(
                    "timer_create",
                    NativeCall.call(
                            syscall,
                            TIMER_CREATE,
                            CLOCK_MONOTONIC,
                            event.address(),
                            result.address()));
            int timer = result.get(JAVA_INT, 0);
            timers.put(Thread.currentThread(), timer);
            MemorySegment period = arena.allocateFrom(JAVA_LONG, 0, PERIOD_NANOS, 0, PERIOD_NANOS);
            check(
                    "timer_settime",
                    NativeCall.call(syscall, TIMER_SETTIME, timer, 0, period.address(), 0));
        }
    }

    /** Stops sampling every thread, until it enrols again. None may be enrolling meanwhile. */
    public void pause() {
        for (int timer : timers.values()) NativeCall.call(syscall, TIMER_DELETE, timer);
        timers.clear();
    }

    @Override
    public void close() {
        pause();
        JAVA_LONG.varHandle().setVolatile(firstRegion, 0L, 0L);
        synchronized (Sampler.class) {
            isInUse = false;
        }
    }
}
