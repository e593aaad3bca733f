package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.cli.selftest.Checker;
import dev.quern.cli.selftest.SelfTest;
import dev.quern.runtime.Device;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What the self-test makes of things going wrong. ShippingTest runs all of it from an archive. */
class SelfTestTest {
    private static final String FILE =
            """
            /*!
            [config]
            kernel_name: k
            %s
            [test]
            name: seven
            arg_out: 0 buffer int[1] 7
            !*/
            kernel void k(global int *p) { *p = %s; }
            """;

    /** Stands in for a process whose driver chatters, crashes and hangs. */
    private static final String UNRULY =
            """
            while read -r kind subject; do
                case $subject in
                    crash.cl) echo 'C  [libdriver.so+0x10]'; exit 134 ;;
                    hang.cl) exec sleep 100 ;;
                esac
                printf 'chatter\\nquern-check {"verdict":"PASS","reason":"","detail":""}\\n'
            done
            """;

    @TempDir Path tests;

    /** Serves checks on a device that is of no use once it has been described. */
    public static final class LosingProcess {
        private LosingProcess() {}

        public static void main(String[] args) throws IOException {
            new Checker(
                            () -> Device.open(args[0]),
                            device -> {
                                device.close();
                                return "";
                            },
                            Path.of(args[1]))
                    .serve();
        }
    }

    private String failingReport(List<String> command, int seconds) throws IOException {
        var report = new StringWriter();
        var test =
                new SelfTest(tests, Duration.ofSeconds(seconds), new PrintWriter(report), _ -> {});
        assertFalse(test.run("heading", command), report::toString);
        return report.toString();
    }

    private static void assertHas(String report, String... parts) {
        for (String part : parts) assertTrue(report.contains(part), part + " is not in\n" + report);
    }

    @Test
    void goesOnAfterALostDeviceAndAWrongValue() throws IOException {
        Files.writeString(tests.resolve("a.cl"), FILE.formatted("", 7));
        Files.writeString(tests.resolve("b.cl"), FILE.formatted("", 8));
        Files.writeString(tests.resolve("c.cl"), FILE.formatted("", "eight"));
        Files.writeString(
                tests.resolve("d.cl"), FILE.formatted("require_device_extensions: cl_none", 7));
        Files.writeString(tests.resolve("e.cl"), FILE.formatted("", 7));
        var command = new ArrayList<>(SelfTestProcess.command("debug:double=false", tests));
        command.set(
                command.indexOf(SelfTestProcess.class.getName()), LosingProcess.class.getName());

        assertHas(
                failingReport(command, 600),
                "  FAIL a.cl: ",
                "  FAIL b.cl: seven: argument 0[0] is 8, expected 7",
                "  FAIL c.cl: the build failed: c.cl:9:",
                "  SKIP d.cl: needs cl_none",
                "  1 passed, 3 failed, 1 skipped",
                "  PASS float sqrt: 0.50 ulp",
                "  SKIP double sqrt: needs cl_khr_fp64",
                "  4 passed, 0 failed, 0 skipped");
    }

    @Test
    void goesOnAfterACrashAndAHang() throws IOException {
        for (String name : List.of("crash.cl", "fine.cl", "hang.cl", "later.cl"))
            Files.createFile(tests.resolve(name));
        assertHas(
                failingReport(List.of("bash", "-c", UNRULY), 7),
                "  FAIL crash.cl: the process died with status 134\n      C  [libdriver.so+0x10]\n",
                "  FAIL hang.cl: no answer within 5 s",
                "  SKIP later.cl and all after it: out of time",
                "  1 passed, 2 failed, 1 skipped",
                "\nBenchmark\n");
    }

    @Test
    void aDeviceThatCannotOpenIsAFailure() {
        Invocation run = Invocation.quern("devices", "--check", "vulkan:gpu=abacus");
        assertEquals(Exit.FAULT, run.status(), run.err());
        assertHas(
                run.out(), "Self-test of vulkan:gpu=abacus, by quern ", "FAIL opening the device");
    }

    @Test
    void wrongUsage() {
        Invocation.quern("devices", "--check", "vulcan").assertFails(Exit.USAGE, "'vulkan'");
        Invocation.quern("devices", "--check=debug", "--json").assertFails(Exit.USAGE, "no --json");
        Invocation.quern("devices", "--seconds=9").assertFails(Exit.USAGE, "needs --check");
    }
}
