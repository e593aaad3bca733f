package dev.quern.devices.core;

import static dev.quern.devices.core.Rig.assertCode;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.devices.OnEveryDevice;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.runtime.core.Binary;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.junit.jupiter.api.Test;

import java.util.Arrays;
import java.util.List;

/** Compiling, linking, saving and loading. */
class BinaryTest {
    private static final String CALLER =
            """
            int square(int x);
            kernel void k(global int *a) { a[0] = square(a[0]); printf("%d", a[0]); }
            """;

    private static Binary compile(Rig rig, String source, String options) {
        return Binary.compile(
                List.of(Source.of("k.cl", source)),
                BuildOptions.parse(options),
                IncludeResolver.none(),
                rig.queue.device().info().features());
    }

    private static Binary link(Binary.Kind kind, Binary... inputs) {
        return Binary.link(List.of(inputs), kind, BuildOptions.NONE);
    }

    private static Binary reloaded(Binary binary) {
        Binary loaded = Binary.load("saved", binary.save());
        assertEquals(binary.kind(), loaded.kind());
        assertEquals(binary.options().flags(), loaded.options().flags());
        return loaded;
    }

    @OnEveryDevice
    void eachStateCanBeSavedAndLoaded(String device) {
        try (var rig = new Rig(device)) {
            Binary square = compile(rig, "int square(int x) { return x * x; }", "");
            Binary library = reloaded(link(Binary.Kind.LIBRARY, reloaded(square)));
            Binary caller = reloaded(compile(rig, CALLER, "-cl-uniform-work-group-size"));
            Binary program = link(Binary.Kind.EXECUTABLE, caller, library);
            assertTrue(program.options().has(Flag.UNIFORM_WORK_GROUP_SIZE));
            MemoryView a = rig.ints(3);
            rig.queue.run(rig.launch(rig.load(rig.queue, program).kernel("k"), 1, a));
            rig.queue.run(rig.launch(rig.load(rig.queue, reloaded(program)).kernel("k"), 1, a));
            rig.queue.run(
                    rig.launch(
                            rig.load(rig.queue, reloaded(rig.binary(Rig.SOURCE))).kernel("twice"),
                            1,
                            a));
            assertEquals(List.of("9", "81"), rig.printed);
            assertArrayEquals(new int[] {162}, rig.read(a));
        }
    }

    @Test
    void eachStepFailsWithItsOwnCode() {
        try (var rig = new Rig("debug")) {
            Binary caller = compile(rig, CALLER, "");
            assertCode(ErrorCode.BUILD_PROGRAM_FAILURE, () -> rig.binary("oops"));
            assertCode(ErrorCode.COMPILE_PROGRAM_FAILURE, () -> compile(rig, "oops", ""));
            assertCode(ErrorCode.LINK_PROGRAM_FAILURE, () -> link(Binary.Kind.EXECUTABLE, caller));
            assertCode(
                    ErrorCode.INVALID_OPERATION,
                    () -> link(Binary.Kind.LIBRARY, rig.binary(Rig.SOURCE)));
            assertCode(ErrorCode.INVALID_PROGRAM_EXECUTABLE, () -> rig.load(rig.queue, caller));
            byte[] saved = caller.save();
            assertCode(
                    ErrorCode.INVALID_BINARY,
                    () -> Binary.load("cut", Arrays.copyOf(saved, saved.length / 2)));
            assertCode(
                    ErrorCode.INVALID_BINARY,
                    () -> Binary.load("foreign", new byte[] {1, 2, 3, 4, 5}));
        }
    }
}
