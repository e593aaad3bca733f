package dev.quern.runtime.debug;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.Parameter;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Finding;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Local;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.runtime.WorkItem;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Runs kernels with known bugs. In their files, a comment gives the kind of each finding on its
 * line, both lines of a race among them, and for an uninitialised value the variable.
 */
class FindingsTest {
    private static final Range RANGE = Range.of(64).withLocal(32);
    private static final Pattern MARK = Pattern.compile("// ([A-Z_]{5,}( \\w+)?)$");

    @AutoClose private final Device device = Device.open("debug");

    private static Source source(String name) throws IOException {
        return IncludeResolver.classPath(
                        FindingsTest.class.getClassLoader(), "dev/quern/runtime/debug")
                .find(name);
    }

    private Object argument(Parameter parameter, List<Object> earlier) {
        if (parameter.name().equals("same_as_p")) return earlier.getFirst();
        return switch (parameter.kind()) {
            case Parameter.Pointer pointer when pointer.space() == AddressSpace.LOCAL ->
                    Local.bytes(128);
            case Parameter.Pipe _ -> device.pipe(4, 128);
            case Parameter.Image image -> {
                var type =
                        parameter.name().equals("uints")
                                ? ChannelType.UNSIGNED_INT8
                                : ChannelType.FLOAT;
                yield device.image(
                        ImageDescriptor.of(
                                image.shape(), new ImageFormat(ChannelOrder.RGBA, type), 8, 8));
            }
            default -> device.buffer(IntStream.range(0, 64).toArray());
        };
    }

    private List<Finding> findings(Kernel kernel) {
        device.setPrintfOutput(Writer.nullWriter());
        var arguments = new ArrayList<Object>();
        for (Parameter parameter : kernel.parameters())
            arguments.add(argument(parameter, arguments));
        try {
            kernel.withBugChecks().run(RANGE, arguments.toArray());
            return List.of();
        } catch (LaunchException e) {
            assertEquals(LaunchException.Kind.BUGS_FOUND, e.kind(), e.getMessage());
            return e.findings();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "races.cl",
                "accesses.cl",
                "uninitialized.cl",
                "barriers.cl",
                "copies.cl",
                "images.cl"
            })
    void eachBugIsFoundOnItsLines(String file) throws IOException {
        Source source = source(file);
        var expected = new TreeMap<Integer, String>();
        List<String> lines = source.text().lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            Matcher mark = MARK.matcher(lines.get(i));
            if (mark.find()) expected.put(i + 1, mark.group(1));
        }
        var found = new TreeMap<Integer, String>();
        for (Kernel kernel : device.build(List.of(source), "").kernels()) {
            List<Finding> findings = findings(kernel);
            assertFalse(findings.isEmpty(), kernel.name());
            for (Finding finding : findings) {
                boolean isNamed = finding.kind() == Finding.Kind.UNINITIALIZED;
                String mark = finding.kind() + (isNamed ? " " + finding.name() : "");
                for (Finding.Site site : Arrays.asList(finding.site(), finding.other())) {
                    if (site == null || site.location() == null) continue;
                    found.merge(
                            site.location().line(), mark, (a, b) -> a.equals(b) ? a : a + ", " + b);
                }
            }
        }
        assertEquals(expected, found);
    }

    @Test
    void correctKernelsHaveNoFindings() throws IOException {
        for (Kernel kernel : device.build(List.of(source("correct.cl")), "").kernels()) {
            assertEquals(List.of(), findings(kernel), kernel.name());
        }
    }

    @Test
    void aRaceIsReportedOnceWithBothAccessesAndACount() throws IOException {
        Program program = device.build(List.of(source("races.cl")), "");
        List<Finding> findings = findings(program.kernel("barrier_fences_the_wrong_memory"));
        assertEquals(1, findings.size());
        Finding race = findings.getFirst();
        assertEquals("p", race.name());
        assertEquals(64, race.count());
        assertEquals(new WorkItem(0, 0, 0), race.site().workItem());
        assertEquals(new WorkItem(1, 0, 0), race.other().workItem());
        assertTrue(race.message().endsWith("lacks CLK_GLOBAL_MEM_FENCE"), race.message());
    }

    @Test
    void aLaunchGoesOnPastABadAccess() {
        Kernel kernel =
                device.build(
                                "kernel void k(global int *p, global int *q) { int i = get_global_id(0); q[i] = 1 + p[i - 2]; }")
                        .kernel("k");
        Buffer from = device.buffer(new int[] {5, 6});
        Buffer to = device.allocate(16);
        LaunchException e =
                assertThrows(
                        LaunchException.class,
                        () -> kernel.withBugChecks().run(Range.of(4), from, to));
        assertEquals(2, e.findings().getFirst().count());
        assertArrayEquals(new int[] {1, 1, 6, 7}, to.toIntArray());
    }

    @Test
    void aLaunchThatEndsEarlyKeepsItsFindings() {
        Program program =
                device.build(
                        """
                        kernel void search(global int *p) { while (*p != 1) p++; }
                        kernel void spin(volatile global int *p) { p[1] = 1; while (*p != 1) {} }
                        """);
        Buffer zero = device.allocate(4);
        Kernel search = program.kernel("search").withBugChecks();
        LaunchException runaway =
                assertThrows(LaunchException.class, () -> search.run(Range.of(1), zero));
        assertEquals(LaunchException.Kind.BAD_ACCESS, runaway.kind());
        assertEquals(Finding.Kind.OUT_OF_BOUNDS, runaway.findings().getFirst().kind());
        Kernel spin = program.kernel("spin").withBugChecks().withTimeout(Duration.ofMillis(300));
        LaunchException late =
                assertThrows(LaunchException.class, () -> spin.run(Range.of(1), zero));
        assertEquals(LaunchException.Kind.TIMEOUT, late.kind());
        assertEquals(1, late.findings().size());
    }
}
