package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.cpu.profile.Instruction;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Range;
import dev.quern.runtime.internal.Internals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

class SourceLinesTest {
    private static final String SOURCE =
            """
            kernel void k(global float *x) {
                float y = x[get_global_id(0)];
                y = sqrt(y);
            #line 70000 "other/fär one.h"
                x[get_global_id(0)] = 1 / y;
            }
            """;

    private static void launch(Device device) {
        device.build(SOURCE).kernel("k").run(Range.of(1024), device.allocate(4096));
    }

    @Test
    void dumpedAssemblyNamesItsLines(@TempDir Path dump) throws IOException {
        try (Device device = Device.open("cpu:dump=" + dump)) {
            launch(device);
        }
        String assembly = Files.readString(dump.resolve("k.s"));
        assertTrue(assembly.matches("(?s).*\n# <source>:3\n[^#]*sqrt.*"), assembly);
        assertTrue(assembly.matches("(?s).*\n# other/fär one.h:70000\n[^#]*div.*"), assembly);
        assertFalse(assembly.contains("debug_"));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void soDoesTheCodeOfAProfile() {
        try (Device device = Device.open();
                Profiler profiler = Profiler.attach(Internals.backend(device))) {
            launch(device);
            assertEquals(List.of("<source>:3"), placesOf("sqrt", profiler.instructions()));
            assertEquals(
                    List.of("other/fär one.h:70000"),
                    placesOf("divp|fdiv", profiler.instructions()));
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void codeThatSinksPastABoundsCheckKeepsItsLine() {
        String source =
                """
                kernel void k(global const short *x, global const int *at, global int *y) {
                    size_t i = get_global_id(0);
                    int sunk = x[at[i]];
                    int a = at[at[i] + 1];
                    y[at[a]] = sunk * a;
                }
                """;
        try (Device device = Device.open("cpu:lanes=1");
                Profiler profiler = Profiler.attach(Internals.backend(device))) {
            Buffer zeros = device.allocate(4096);
            device.build(source).kernel("k").run(Range.of(1024), zeros, zeros, device.allocate(4));
            assertEquals(List.of("<source>:3"), placesOf("movs?w|ldrs?h", profiler.instructions()));
        }
    }

    private static List<String> placesOf(String mnemonic, List<Instruction> code) {
        return code.stream()
                .filter(each -> each.text().matches("\\w*(" + mnemonic + ").*"))
                .map(each -> each.line().toString())
                .distinct()
                .toList();
    }
}
