package dev.quern.cpu;

import dev.quern.runtime.spi.NativeCall;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Lets kernels go before the JVM's compiler, which is busy for a while after each build, just when
 * launches begin. Only in a JVM that Quern started, and only on Linux, whose threads have nice
 * values.
 */
final class JitPriority {
    /** It cannot be undone, and on a crowded machine Quern's own compiler depends on C1. */
    private static final int C1_NICENESS = 5;

    private static final int C2_NICENESS = 10;
    private static final long OF_THREAD = 0;

    private static final AtomicBoolean IS_DUE =
            new AtomicBoolean(Boolean.getBoolean("quern.ownsJvm"));

    private JitPriority() {}

    /** Compiler threads that start later inherit this from those that start them. */
    static void lower() {
        if (!IS_DUE.getAndSet(false)) return;
        SymbolLookup c = Linker.nativeLinker().defaultLookup();
        File[] threads = new File("/proc/self/task").listFiles();
        for (File thread : Objects.requireNonNullElse(threads, new File[0])) {
            String name = nameOf(thread);
            if (!name.startsWith(" CompilerThre", 2)) continue;
            long id = Long.parseLong(thread.getName());
            int now = (int) NativeCall.call(c.findOrThrow("getpriority"), OF_THREAD, id);
            int more = name.startsWith("C1") ? C1_NICENESS : C2_NICENESS;
            NativeCall.call(c.findOrThrow("setpriority"), OF_THREAD, id, now + more);
        }
    }

    private static String nameOf(File thread) {
        try {
            return Files.readString(new File(thread, "comm").toPath(), StandardCharsets.ISO_8859_1);
        } catch (IOException _) {
            // It has ended.
            return "";
        }
    }
}
