package dev.quern.bench.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

class DriverBenchTest {
    private static Figures of(String... runs) {
        var figures = new Figures();
        for (String output : runs) figures.add(output, 5_000_000);
        return figures;
    }

    @Test
    void aRowComparesMediansWithTheBetterPeer() {
        var row = new Row("start", "first", "elapsed", Row.Unit.MILLISECONDS);
        List<Figures> figures =
                List.of(
                        of("elapsed 6000\nresident 1\n", "elapsed 7000\n", "elapsed 90000\n"),
                        of("elapsed 25000\n"),
                        of("elapsed 13000\n"));
        assertEquals(
                List.of("first", "start", "2.00", "20.00", "8.00", "ms", "0.25"),
                List.of(row.text(figures).split(" +")));
    }

    @Test
    void theHostCompilesWithoutWarnings(@TempDir Path folder) throws IOException {
        DriverBench.compileHost(folder.resolve("host"));
        assertTrue(Files.isExecutable(folder.resolve("host")));
    }
}
