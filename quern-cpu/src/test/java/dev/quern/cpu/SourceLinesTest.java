package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.cpu.profile.Instruction;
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
            #line 70000 "other/far.h"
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
        assertTrue(assembly.matches("(?s).*\n# other/far.h:70000\n[^#]*div.*"), assembly);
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
                    List.of("other/far.h:70000"), placesOf("divp|fdiv", profiler.instructions()));
        }
    }

    private static List<String> placesOf(String mnemonic, List<Instruction> code) {
        return code.stream()
                .filter(each -> each.text().matches("\\w*(" + mnemonic + ").*"))
                .map(each -> each.line().file() + ":" + each.line().line())
                .distinct()
                .toList();
    }
}
