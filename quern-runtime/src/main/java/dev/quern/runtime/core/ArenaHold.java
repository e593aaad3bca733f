package dev.quern.runtime.core;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Objects;

/**
 * Keeps the arenas of users' segments open while machine code works on their addresses.
 *
 * <p>The JDK's one way to do so is to pass a segment to a native function: closing its arena fails
 * until that returns. So the work is done in a native call whose target is this class's own upcall.
 */
final class ArenaHold {
    private static final ThreadLocal<@Nullable ArenaHold> CURRENT = new ThreadLocal<>();
    private static final MethodHandle THROUGH_NATIVE_CODE = link();

    private final Runnable action;
    private @Nullable Throwable failure;

    private ArenaHold(Runnable action) {
        this.action = action;
    }

    /**
     * Runs an action, during which closing an arena of these segments throws.
     *
     * @throws IllegalStateException if one is closed already
     */
    static void during(List<MemorySegment> segments, Runnable action) {
        if (segments.isEmpty()) {
            action.run();
            return;
        }
        var hold = new ArenaHold(() -> during(segments.subList(1, segments.size()), action));
        CURRENT.set(hold);
        try {
            THROUGH_NATIVE_CODE.invokeExact(segments.getFirst());
        } catch (Throwable e) {
            hold.failure = e;
        } finally {
            CURRENT.remove();
        }
        if (hold.failure instanceof Error error) throw error;
        if (hold.failure != null) throw (RuntimeException) hold.failure;
    }

    /** An exception that left an upcall would end the process, so it is kept for later. */
    @SuppressWarnings("unused") // Called through a method handle.
    private static void resume(MemorySegment held) {
        ArenaHold hold = Objects.requireNonNull(CURRENT.get());
        try {
            hold.action.run();
        } catch (Throwable e) {
            hold.failure = e;
        }
    }

    private static MethodHandle link() {
        var type = FunctionDescriptor.ofVoid(ValueLayout.ADDRESS);
        try {
            MethodHandle resume =
                    MethodHandles.lookup()
                            .findStatic(ArenaHold.class, "resume", type.toMethodType());
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(linker.upcallStub(resume, type, Arena.global()), type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot find the upcall", e);
        }
    }
}
