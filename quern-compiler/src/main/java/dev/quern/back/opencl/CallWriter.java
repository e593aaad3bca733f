package dev.quern.back.opencl;

import dev.quern.builtin.Overload;

import org.jspecify.annotations.Nullable;

/** The instructions that stand for a call of a builtin. */
@FunctionalInterface
interface CallWriter {
    /** Appends the instructions, and returns the id of the result, if there is one. */
    int write(Call call);

    /** The lowering of an overload, or null if its body must be linked from the library. */
    static @Nullable CallWriter of(Overload overload) {
        CallWriter found = ImageCalls.find(overload);
        if (found == null) found = ValueCalls.find(overload);
        if (found == null) found = AtomicCalls.find(overload);
        if (found == null) found = GroupCalls.find(overload);
        if (found == null) found = MemoryCalls.find(overload);
        return found != null ? found : PipeCalls.find(overload);
    }
}
