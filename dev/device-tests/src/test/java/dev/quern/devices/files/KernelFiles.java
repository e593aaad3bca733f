package dev.quern.devices.files;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.cli.host.Host;
import dev.quern.cli.testfile.TestRunner;
import dev.quern.cli.testfile.TestSuite;
import dev.quern.testing.Checkout;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;

/** Finds and runs self-checking kernels. */
final class KernelFiles {
    private static final List<String> OPTIONAL =
            List.of("cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics");

    private KernelFiles() {}

    /** The test files in a folder of the checkout. */
    static List<Path> in(String folder) throws IOException {
        return TestSuite.find(List.of(Checkout.ROOT.resolve(folder))).files();
    }

    /** Fails on any line of the report but a pass, or a skip for what a driver may lack. */
    static void assertAllPass(Host host, List<Path> files) {
        List<String> lacking =
                OPTIONAL.stream()
                        .filter(name -> !host.traits().extensions().contains(name))
                        .toList();
        var report = new StringWriter();
        var out = new PrintWriter(report);
        int threads = Runtime.getRuntime().availableProcessors();
        String totals =
                new TestSuite(files)
                        .run(new TestRunner(host), threads, out, out, _ -> {})
                        .toString();
        assertEquals(
                List.of(totals),
                report.toString()
                        .lines()
                        .filter(line -> !line.isBlank() && !line.startsWith("PASS "))
                        .filter(line ->
                                lacking.stream()
                                        .noneMatch(name -> line.endsWith(": needs " + name)))
                        .toList());
    }
}
