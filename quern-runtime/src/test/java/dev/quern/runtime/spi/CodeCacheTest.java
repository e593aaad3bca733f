package dev.quern.runtime.spi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

class CodeCacheTest {
    @TempDir Path folder;

    private final AtomicInteger made = new AtomicInteger();

    private void assertServes(CodeCache cache, String inputs) {
        byte[] object = inputs.repeat(100).getBytes(UTF_8);
        assertArrayEquals(
                object,
                cache.placeOf(inputs)
                        .get(() -> {
                            made.incrementAndGet();
                            return object;
                        }));
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> tree = Files.walk(folder)) {
            return tree.filter(Files::isRegularFile).toList();
        }
    }

    @Test
    void aLaterProcessFindsTheEntry() {
        for (String inputs : List.of("a", "b", "a", "b"))
            assertServes(new CodeCache(folder, 1 << 20), inputs);
        assertEquals(2, made.get());
    }

    @Test
    void aDamagedEntryIsMadeAgain() throws IOException {
        var cache = new CodeCache(folder, 1 << 20);
        assertServes(cache, "other");
        Path other = files().getFirst();
        assertServes(cache, "code");
        Path file = files().stream().filter(each -> !each.equals(other)).findFirst().orElseThrow();
        byte[] good = Files.readAllBytes(file);
        byte[] flipped = good.clone();
        flipped[17] ^= 1;
        for (byte[] bad :
                List.of(
                        flipped,
                        new byte[0],
                        Arrays.copyOf(good, 200),
                        Files.readAllBytes(other))) {
            Files.write(file, bad);
            assertServes(cache, "code");
            assertArrayEquals(good, Files.readAllBytes(file));
        }
    }

    @Test
    void whatIsInTheWayOfAnEntryIsDeleted() throws IOException {
        var cache = new CodeCache(folder, 1 << 20);
        assertServes(cache, "code");
        Path entry = files().getFirst();
        Files.delete(entry);
        Files.delete(entry.getParent());
        Files.createFile(entry.getParent());
        assertServes(cache, "code");
        Files.delete(entry);
        Files.createDirectories(entry.resolve("inner"));
        Path leftover = Files.createFile(entry.resolveSibling("partial-1-2"));
        Files.setLastModifiedTime(leftover, FileTime.fromMillis(0));
        assertServes(cache, "code");
        assertEquals(List.of(entry), files());
    }

    @Test
    void keepsToItsLimit() throws IOException {
        var cache = new CodeCache(folder, 100_000);
        for (int i = 0; i < 600; i++) assertServes(cache, "code " + i);
        long total = 0;
        for (Path file : files()) total += Files.size(file);
        assertTrue(total > 50_000 && total <= 100_000, total + " bytes");
    }

    @Test
    void writersAndEvictionsMayRace() {
        IntStream.range(0, 2000)
                .parallel()
                .forEach(i -> assertServes(new CodeCache(folder, 40_000), "code " + i % 90));
    }

    @Test
    void worksWithoutAPlaceToWrite() throws IOException {
        assertServes(new CodeCache(Files.createFile(folder.resolve("file")), 1 << 20), "code");
        assertServes(new CodeCache(folder, 0), "code");
        assertEquals(1, files().size());
    }
}
