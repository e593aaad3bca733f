package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.testing.Checkout;
import dev.quern.testing.Corpus;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

class FindingsCommandTest {
    private static final String RACY =
            """
            /*!
            [config]
            name: racy
            [test]
            kernel_name: k
            global_size: 4 0 0
            arg_in: 0 buffer int[1] 0
            arg_out: 0 buffer int[1] 4
            !*/
            kernel void k(global int *count) { *count += 1; }
            """;

    @TempDir Path folder;

    @Test
    void runReportsEachFindingOnceAndFails() {
        Path file = Checkout.ROOT.resolve("docs/racy_sum.cl");
        Invocation run =
                quern(
                        "run",
                        "--device",
                        "debug",
                        file,
                        "--local",
                        32,
                        "x=random:64",
                        "sums=zeros:2",
                        "part=local:32");
        run.assertFails(
                Exit.FAULT,
                ":7:31: error: data race",
                "[52 times]",
                ":7:38: note: work-item (0, 0, 0)",
                "1 bug found");
        assertEquals(1, run.err().lines().filter(line -> line.contains("data race")).count());
    }

    @Test
    void testJudgesFindingsOnlyOnRequest() throws IOException {
        Path file = Files.writeString(folder.resolve("racy.cl"), RACY);
        assertTrue(quern("test", "--device", "debug", file).output().startsWith("PASS"));
        quern("test", "--device", "debug", "--findings", file).assertFails(Exit.FAULT, "data race");
        quern("test", "--findings", file).assertFails(Exit.USAGE, "--device debug");
    }

    @Test
    void correctKernelsHaveNoFindings() {
        var words =
                new ArrayList<Object>(
                        List.of(
                                "test",
                                "--device",
                                "debug",
                                "--findings",
                                Checkout.ROOT.resolve("tests")));
        words.addAll(Corpus.sample(Corpus.soundPiglitFiles(), 60));
        assertTrue(quern(words.toArray()).output().endsWith(" 0 failed, 0 skipped"));
    }
}
