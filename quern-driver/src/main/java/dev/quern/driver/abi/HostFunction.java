package dev.quern.driver.abi;

import dev.quern.runtime.spi.NativeCall;

import java.lang.foreign.MemorySegment;

/** Calls C functions by address, such as the host's callbacks. */
public final class HostFunction {
    private HostFunction() {}

    public static void call(long function, long... arguments) {
        NativeCall.call(MemorySegment.ofAddress(function), arguments);
    }
}
