package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.options.BuildOptions;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Call;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Location;
import dev.quern.runtime.Range;
import dev.quern.runtime.spi.CacheReader;
import dev.quern.runtime.spi.CacheWriter;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** A fault in a helper names the calls that led there. */
class FaultCallsTest {
    private static final String SOURCE =
            """
            INNER void put(global int *p, int i) {
                p[i] = 1;
            }
            OUTER __attribute__((overloadable)) void fill(global int *p, int i) {
                put(p, i);
            }
            kernel void k(global int *out, int a, int b) {
                fill(out, a);
                fill(out, b);
            }
            """;
    private static final String KEPT = "__attribute__((noinline))";
    private static final Call PUT = new Call("put", new Location("k.cl", 5, 5));

    @TempDir Path folder;

    private static Call fill(int line) {
        return new Call("fill", new Location("k.cl", line, 5));
    }

    private static LaunchException fault(String name, String inner, String outer, int a, int b) {
        String text = SOURCE.replace("INNER", inner).replace("OUTER", outer);
        try (Device device = Device.open(name.equals("vulkan") ? Lavapipe.device() : name)) {
            Kernel kernel =
                    device.build(
                                    List.of(Source.of("k.cl", text)),
                                    BuildOptions.NONE,
                                    IncludeResolver.none())
                            .kernel("k");
            Buffer out = device.buffer(MemorySegment.ofArray(new int[4]).asReadOnly());
            return assertThrows(LaunchException.class, () -> kernel.run(Range.of(1), out, a, b));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug", "vulkan"})
    void eachInlinedCallIsToldApart(String device) {
        assertEquals(List.of(PUT, fill(8)), fault(device, "", "", 9, 0).calls());
        LaunchException second = fault(device, "", "", 0, 9);
        assertEquals(List.of(PUT, fill(9)), second.calls());
        List<String> lines = String.valueOf(second.getMessage()).lines().toList();
        assertTrue(lines.getFirst().matches("k.cl:2:\\d+: kernel 'k': .*\\(out of bounds\\)"));
        assertEquals(
                List.of("  in 'put', called at k.cl:5:5", "  in 'fill', called at k.cl:9:5"),
                lines.subList(1, lines.size()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug", "vulkan"})
    void aCallThatStaysIsNamedAndNeverGuessed(String device) {
        List<Call> calls = fault(device, KEPT, KEPT, 0, 9).calls();
        boolean isExact = calls.equals(List.of(PUT, fill(9)));
        boolean isOpen = calls.equals(List.of(PUT, new Call("fill", null)));
        assertTrue(isExact || (isOpen && !device.equals("debug")), calls.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "debug"})
    void theCommandShowsEachCall(String device) throws IOException {
        Path file = Files.writeString(folder.resolve("k.cl"), SOURCE);
        Invocation.quern(
                        "run",
                        file,
                        "-DINNER=",
                        "-DOUTER=",
                        "out=zeros:4",
                        "a=0",
                        "b=9",
                        "--device",
                        device)
                .assertFails(
                        Exit.FAULT,
                        "in 'put', called here",
                        "in 'fill', called here",
                        "fill(out, b);");
    }

    private static final class Writing extends CacheWriter<Writing> {
        @Override
        protected Writing self() {
            return this;
        }
    }

    @Test
    void theCodeCachesKeepCalls() {
        var place = new dev.quern.ir.Location("a.h", 2, 3);
        var site = new dev.quern.ir.Location("k.cl", 7, 1);
        var deep = place;
        for (int i = 0; i < 100; i++) deep = deep.within("f" + i, i < 99 ? place : site);
        assertEquals(32, deep.calls().size());
        assertEquals(site, deep.outermost());
        var written = List.of(deep, place, deep, site.within("g", null), site);
        Writing writer = new Writing().number(written.size());
        written.forEach(writer::location);
        var reader = new CacheReader(writer.toBytes()) {};
        assertEquals(written, reader.list(() -> Objects.requireNonNull(reader.location())));
    }
}
