package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.builtin.library.Library;
import dev.quern.compiler.Compiler;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.CodeCache;
import dev.quern.runtime.spi.DeviceOptions;
import dev.quern.runtime.spi.Executable;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.KernelFault;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;
import dev.quern.runtime.spi.ProgramCode;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.SwiftShader;
import dev.quern.transform.Remarks;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A device that is opened anew stands for a later process. */
@Lavapipe.Tested
@SwiftShader.Tested
class DiskCacheTest {
    private static final String SOURCE =
            """
            kernel void k(global int *a, int from) {
                int sum = 0;
                for (int i = 0; i < 2; i++)
                    sum += a[from + i];
                a[0] = sum;
            }
            """;

    @TempDir Path folder;

    @BeforeAll
    static void nameTheBuild() {
        System.getProperties().putIfAbsent("quern.build", "test " + System.nanoTime());
    }

    /** The kernel on a buffer of the numbers from 0 to 7. */
    private final class Run implements AutoCloseable {
        final List<KernelFault> badReads = new ArrayList<>();
        boolean toleratesReads;

        /** A module and a pipeline count one each. */
        int compilations;

        private final VulkanBackend backend;
        private final Executable program;
        private final KernelCode code;

        Run(String source, String... options) {
            String text = Lavapipe.device(options).substring("vulkan:".length());
            backend =
                    VulkanBackend.open(
                            Settings.read(new DeviceOptions("vulkan", text)),
                            new CodeCache(folder, 64 << 20));
            var library = new Library(backend.info().features());
            Module module = new Compiler(library.features()).compile(source, "").module();
            program =
                    backend.load(
                            new ProgramCode(
                                    module, null, BuildOptions.NONE, library, Remarks.NONE));
            code = program.prepare(module.function("k"), true);
        }

        int sumFrom(int from) {
            VulkanStorage a =
                    backend.copyOf(MemorySegment.ofArray(IntStream.range(0, 8).toArray()));
            try {
                byte[] value =
                        MemorySegment.ofArray(new int[] {from}).toArray(ValueLayout.JAVA_BYTE);
                code.run(
                        new Launch(
                                NdRange.of(1).withLocal(1),
                                List.of(new Argument.Memory(a), new Argument.Bytes(value)),
                                null,
                                new Cancellation(),
                                false,
                                work -> {
                                    compilations++;
                                    work.run();
                                },
                                toleratesReads ? badReads::add : null,
                                null));
                var sum = new int[1];
                a.read(0, MemorySegment.ofArray(sum));
                return sum[0];
            } finally {
                a.free();
            }
        }

        @Override
        public void close() {
            program.close();
            backend.close();
        }
    }

    private boolean compilesAModule(String source, String... options) {
        try (var run = new Run(source, options)) {
            assertEquals(5, run.sumFrom(2));
            return run.compilations > 1;
        }
    }

    @Test
    void onlyTheSameCodeForTheSameTargetIsFound() {
        assertTrue(compilesAModule(SOURCE));
        assertFalse(compilesAModule(SOURCE + "kernel void other() {}"));
        assertTrue(compilesAModule("\n" + SOURCE));
        assertTrue(compilesAModule(SOURCE, "flags=-pod-ubo"));
        assertTrue(compilesAModule(SOURCE, "dump=" + folder.resolve("dump")));
    }

    @Test
    void aModuleServesOnlyTheLaunchesThatItWasProvedFor() {
        try (var first = new Run(SOURCE)) {
            assertEquals(5, first.sumFrom(2));
            assertEquals(13, first.sumFrom(6));
        }
        String message;
        try (var second = new Run(SOURCE)) {
            assertEquals(13, second.sumFrom(6));
            assertEquals(5, second.sumFrom(2));
            assertEquals(1, second.compilations);
            message = assertThrows(KernelFault.class, () -> second.sumFrom(7)).getMessage();
        }
        try (var third = new Run(SOURCE)) {
            KernelFault fault = assertThrows(KernelFault.class, () -> third.sumFrom(7));
            assertEquals(1, third.compilations);
            assertEquals(message, fault.getMessage());
            assertEquals(4, fault.location().line());
            assertEquals(32, fault.access().offset());
        }
    }

    @Test
    void aToleratedReadKeepsItsLine() {
        for (int compilations : new int[] {2, 1}) {
            try (var run = new Run(SOURCE)) {
                run.toleratesReads = true;
                assertEquals(7, run.sumFrom(7));
                assertEquals(compilations, run.compilations);
                assertEquals(4, run.badReads.getFirst().location().line());
            }
        }
    }

    @Test
    void anyDamagedEntryIsMadeAgain() throws IOException {
        assertTrue(compilesAModule(SOURCE));
        List<Path> entries;
        try (Stream<Path> tree = Files.walk(folder)) {
            entries = tree.filter(Files::isRegularFile).toList();
        }
        int compiled = 0;
        for (Path entry : entries) {
            byte[] bytes = Files.readAllBytes(entry);
            bytes[bytes.length / 2] ^= 1;
            Files.write(entry, bytes);
            if (compilesAModule(SOURCE)) compiled++;
        }
        assertEquals(2, compiled, "for the module, and for its index");
        assertFalse(compilesAModule(SOURCE));
    }
}
