package dev.quern.bench.speed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.quern.abi.ScalarType;
import dev.quern.cli.host.Argument;
import dev.quern.cli.host.Grid;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.QuernHost;
import dev.quern.cli.host.Timing;
import dev.quern.runtime.Device;

import org.junit.jupiter.api.Test;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;

class BenchmarkTest {

    private static MemorySegment floats(float... values) {
        return MemorySegment.ofArray(values);
    }

    @Test
    void agreementAllowsRoundingAndNothingMore() {
        Agreement close = Agreement.within(1e-5, ScalarType.FLOAT, 0);
        assertNull(close.difference(floats(1.000001f, 1e-7f), floats(1, 0)));
        assertEquals(
                "1 of 2 values differ; [1] is 2.001, not 2.0",
                close.difference(floats(1, 2.001f), floats(1, 2)));
        assertNotNull(close.difference(floats(1, Float.NaN), floats(1, 2)));
        assertNotNull(close.difference(floats(0, 0), floats(0, 0)), "nothing was computed");
        assertNull(close.exceptFor(0.5).difference(floats(1, 9), floats(1, 2)));
    }

    @Test
    void ratiosUseMediansAndTheFasterPeerOfEachWorkload() {
        var text = new StringWriter();
        var report = new Report(new PrintWriter(text), List.of("quern", "pocl", "intel"));
        report.add(
                Workloads.named("saxpy"),
                List.of(new Timing(0.5, 1), new Timing(1, 2), new Timing(1, 9)));
        report.add(
                Workloads.named("sgemm"),
                List.of(new Timing(1, 2), new Timing(1, 16), new Timing(1, 2)));
        report.printMeans();
        assertLinesMatch(
                List.of(
                        "core/saxpy 1.00 (0.50) 2.00 (1.00) 9.00 (1.00) 2.00x 9.00x 2.00x",
                        ">> 3 >>",
                        "core (2) 4.00x 3.00x 1.41x"),
                text.toString().replaceAll(" +", " ").lines().toList());
    }

    @Test
    void aWorkerRunsAWorkloadAndTimesIt() throws Exception {
        try (var contest = new Contest(Workloads.named("saxpy"))) {
            contest.start(List.of(Worker.QUERN, Worker.QUERN_UNCHECKED));
            assertEquals(List.of(), contest.disagreements());
            assertEquals(2, contest.time(1).size());
        }
    }

    @Test
    void theHashWorkloadComputesSha256() throws Exception {
        int[] paddedAbc = new int[16];
        paddedAbc[0] = 0x61626380;
        paddedAbc[15] = 24;
        List<Argument> arguments =
                List.of(
                        new Argument.Buffer(MemorySegment.ofArray(paddedAbc)),
                        new Inputs().zeros(8));
        try (Host host = new QuernHost(Device.open("debug"), kernel -> kernel)) {
            Host.Launch launch =
                    host.build(Workloads.named("sha256").source(), List.of())
                            .prepare("sha256", Grid.of(1), arguments);
            launch.run();
            var expected =
                    ByteBuffer.wrap(
                            MessageDigest.getInstance("SHA-256")
                                    .digest(new byte[] {'a', 'b', 'c'}));
            for (int word : launch.read(1).toArray(ValueLayout.JAVA_INT_UNALIGNED))
                assertEquals(expected.getInt(), word);
        }
    }
}
