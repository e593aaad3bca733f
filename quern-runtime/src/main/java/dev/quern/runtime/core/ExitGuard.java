package dev.quern.runtime.core;

import java.lang.foreign.AddressLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Optional;

/**
 * Lets the JVM exit during a compilation. C's {@code exit} runs the static destructors of LLVM and
 * of drivers while their threads still work, which crashes them. So the process then leaves by
 * {@code _exit}, with the same status, before those run.
 */
final class ExitGuard extends Thread {
    private static final ExitGuard HOOK = new ExitGuard();
    private static int compilations;

    private ExitGuard() {
        super("quern-exit");
    }

    static synchronized void enter() {
        if (compilations++ == 0) setHook(true);
    }

    static synchronized void leave() {
        if (--compilations == 0) setHook(false);
    }

    private static void setHook(boolean isOn) {
        try {
            if (isOn) Runtime.getRuntime().addShutdownHook(HOOK);
            else Runtime.getRuntime().removeShutdownHook(HOOK);
        } catch (IllegalStateException _) {
            // The JVM is exiting already.
        }
    }

    @Override
    public void run() {
        // Without native access there is only the debug device, which is pure Java.
        if (!ExitGuard.class.getModule().isNativeAccessEnabled()) return;
        Linker linker = Linker.nativeLinker();
        SymbolLookup c = linker.defaultLookup();
        // Only glibc has it. Windows stops the other threads before it runs destructors.
        Optional<MemorySegment> onExit = c.find("on_exit");
        if (onExit.isEmpty()) return;
        AddressLayout pointer = ValueLayout.ADDRESS;
        MethodHandle call =
                linker.downcallHandle(FunctionDescriptor.ofVoid(pointer, pointer, pointer));
        MemorySegment none = MemorySegment.NULL;
        try {
            // Handlers run last first: fflush(NULL), and then _exit(status).
            call.invokeExact(onExit.get(), c.findOrThrow("_exit"), none, none);
            call.invokeExact(c.findOrThrow("__cxa_atexit"), c.findOrThrow("fflush"), none, none);
        } catch (Throwable e) {
            throw new IllegalStateException("a native call cannot throw", e);
        }
    }
}
